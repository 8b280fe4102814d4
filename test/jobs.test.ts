import { beforeAll, test } from "vitest";
import { pods } from "@/lib/model/core-resources";
import { descriptions, helmReleases } from "@/lib/model/resources";
import { App, live, resourceOf } from "./support/app";
import { clientOf, on } from "./support/clusters";
import { createNamespace } from "./support/fleet";
import { ChartApp, eventually, useHelm } from "./support/helm";
import { configMap } from "./support/objects";
import { Work } from "./support/work";

const bed = useHelm();

function job(namespace: string | undefined, name: string, image: string, pod: object = {}) {
  const spec = { restartPolicy: "Never", containers: [{ name, image }], ...pod };
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { namespace, name },
    spec: { backoffLimit: 0, ttlSecondsAfterFinished: 0, template: { spec } },
  };
}

const GATED = { schedulingGates: [{ name: "test/gate" }] };
const NAMES = ["good", "bad", "dropped"];
const jobsIn = (namespace?: string) =>
  NAMES.map((name) => job(namespace, name, name === "bad" ? "job:1-crash" : "job:1", GATED));

beforeAll(() => {
  const templates = jobsIn().map((each) => [
    `templates/${each.metadata.name}.yaml`,
    JSON.stringify(each),
  ]);
  bed.charts.publish("jobs", "1.0.0", Object.fromEntries(templates));
});

type Reported = { name?: string; health?: string };
const healthsIn = (all: Reported[] = []) =>
  Object.fromEntries(all.map(({ name, health }) => [name, health]));

/** Each way to deliver the three Jobs and a ConfigMap, with how it reports them. */
async function deliverEachWay() {
  const [app, chart] = [await App.create(), await bed.deliver({ chart: "jobs" })];
  await app.deliver([...jobsIn(app.space), configMap(app.space, "shop")], { subscribers: [on(1)] });
  const space = await createNamespace(clientOf(1), "jobs");
  const work = await new Work().deliver([...jobsIn(space), configMap(space, "shop")]);
  return [
    {
      space: app.space,
      read: async () => (await app.generated(descriptions))[0]?.status?.manifestStatuses,
    },
    {
      space: chart.space,
      read: async () => (await chart.generated(helmReleases))[0]?.status?.objects,
    },
    {
      space,
      read: async () =>
        (await work.get())!.status?.resourceStatus?.manifests?.map((each) => ({
          ...each,
          ...each.resourceMeta,
        })),
    },
  ];
}

test("a Job that cleans itself up is reported as it ended, after a restart too, and runs only once", async () => {
  const ways = await deliverEachWay();
  const expectAll = async (healths: object) => {
    for (const { read } of ways) await eventually(async () => healthsIn(await read()), healths);
  };
  const expectGone = async () => {
    for (const each of ways.flatMap(({ space }) => jobsIn(space)))
      await eventually(() => live(1, each), undefined);
  };
  await expectAll({ good: "Progressing", bad: "Progressing", dropped: "Progressing" });

  for (const { space } of ways) {
    const own = async () => (await clientOf(1).list(pods, { namespace: space })).items;
    await eventually(async () => (await own()).length, NAMES.length);
    const dropped = jobsIn(space)[2];
    await clientOf(1).delete(resourceOf(dropped), dropped.metadata);
    await eventually(async () => (await own()).length, NAMES.length - 1);
    await new ChartApp(space).openGates();
  }
  const endings = { good: "Ready", bad: "Failed", dropped: "Unknown" };
  await expectGone();
  await expectAll(endings);

  // Repairing this shows that the new agent has looked at each delivery.
  await bed.controllers.stop();
  const markers = ways.map(({ space }) => configMap(space, "shop"));
  for (const marker of markers) await clientOf(1).delete(resourceOf(marker), marker.metadata);
  await bed.controllers.start();
  for (const { read } of ways)
    await eventually(
      async () => (await read())?.find(({ name }) => name === "shop")?.drift,
      [{ deleted: true, repaired: true }],
    );
  await expectAll(endings);
  await expectGone();
});
