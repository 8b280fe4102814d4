import { once } from "node:events";
import { createServer } from "node:net";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { listRules as contract } from "@/lib/contract/pod-rules";
import { pods } from "@/lib/model/core-resources";
import { feedKey, feedOf } from "@/lib/model/feed";
import { VALET } from "@/lib/model/kinds/define";
import { GROUP_PREFIX } from "@/lib/model/node-marks";
import { getOverview } from "@/lib/service/overview";
import { explainPlacement } from "@/lib/service/placement";
import { testPod } from "@/lib/service/pod-outlook";
import { listRules } from "@/lib/service/pod-rules";
import { getPodTrail } from "@/lib/service/pod-trail";
import { App } from "./support/app";
import { clientOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { uniqueName } from "./support/fleet";
import { deployment, podIn, podRule } from "./support/objects";
import { dynamic } from "./support/placing";
import { inventoryOn, removeRules, writeRules } from "./support/pod-rules";
import { useService } from "./support/service";

const controllers = useControllers();
const { as } = useService(controllers);
const member = { namespace: "member-1", name: "member-1" };
afterEach(removeRules);

test("with a group and a rule among its feeds, what Berth says fits is what binds, on the group's node", async () => {
  const app = await App.create();
  const [group, key] = [app.space, GROUP_PREFIX + app.space];
  const assignments = [{ name: "batch", numDesired: 1, mode: "LabelAndTaint" }];
  const pools = {
    apiVersion: VALET,
    kind: "NodeAssignmentGroup",
    metadata: { name: group },
    spec: { assignments },
  };
  const rule = podRule(
    { name: "batch", namespace: app.space },
    { app: "web" },
    { nodeSelector: { [key]: "batch" }, tolerations: [{ key, value: "batch" }] },
  );
  // Each of the member's four nodes holds two.
  const containers = [{ name: "web", image: "web:1", resources: { requests: { cpu: "6" } } }];
  const web = deployment(app.space, "web", 5, { containers });
  await app.deliver([pools, rule, web], { ...dynamic(), subscribers: [on(1)] });
  const feed = feedKey(feedOf(web));
  await app.until({ unplaced: { [feed]: 3 }, replicas: { [feed]: [2] }, clusters: { Ready: 1 } });

  const assigned = async () =>
    (await inventoryOn(1)).nodes.find(({ labels }) => labels[key] === "batch");
  await expect.poll(async () => (await assigned())?.requested.cpu).toBe("12");
  const node = (await assigned()).name;
  const { items } = await clientOf(1).list(pods, { namespace: app.space });
  expect(items.map(({ spec }) => spec.nodeName)).toEqual([node, node]);
  const [verdict] = explainPlacement(as(), { ...app.at, page: 1, size: 50, q: "member-1" }).verdicts
    .items;
  expect(verdict.workloads[0].message).toContain(
    `The rule ${app.space}/batch sets the pod's nodeSelector`,
  );

  const trailOf = async (object) => {
    const { apiVersion, kind, namespace, name } = feedOf(object);
    return (await getPodTrail(as(), { ...member, apiVersion, kind, in: namespace, object: name }))
      .trail;
  };
  const running = {
    deliveries: [{ subscription: app.at }],
    pod: { node },
    notes: [],
    rulings: [{ field: "nodeSelector" }, { field: "tolerations" }],
    groups: [{ group, assignment: "batch", wanted: 1, assigned: 1 }],
  };
  expect(await trailOf(items[0])).toMatchObject(running);
  expect(await trailOf(web)).toMatchObject({ ...running, pods: { total: 2 } });

  // The tester and the scheduler agree that a third has no place.
  const third = podIn(app.space, { app: "web" }, { containers });
  const reasons = [
    { fits: false, reason: "Has too little free cpu", names: { items: [node] } },
    { fits: false, reason: `Lacks the label ${key}=batch`, names: { total: 3 } },
  ];
  expect(testPod(as(), { ...member, yaml: JSON.stringify(third) }).nodes).toMatchObject(reasons);
  await clientOf(1).create(pods, third);
  await expect
    .poll(() => trailOf(third))
    .toMatchObject({ pod: { message: expect.stringContaining("0/4 nodes") }, nodes: reasons });
  await clientOf(1).delete(pods, third.metadata);
});

test("where the API server does not reach the webhook, the console says that the rules are not in force", async () => {
  const deadEnd = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void deadEnd.close());
  await once(deadEnd, "listening");
  const url = `https://127.0.0.1:${deadEnd.address().port}`;
  await controllers.start({ webhook: { url } });
  const name = uniqueName();
  await writeRules(1, podRule({ name }, { test: name }, { nodeSelector: { by: "rule" } }));

  const message = expect.stringContaining(`does not reach the webhook at ${url}.`);
  const rows = () => listRules(as(), contract.input.parse({ q: name })).items;
  await expect.poll(rows).toMatchObject([{ health: "Failed", message }]);
  const triage = getOverview(as()).attention.find(
    ({ cause }) => cause === "Pod rules are not in force",
  );
  expect(triage.subjects.items).toMatchObject([{ subject: member, message }]);
  const yaml = JSON.stringify(podIn("default", { test: name }));
  expect(testPod(as(), { ...member, yaml })).toMatchObject({ rulings: [], notes: [message] });

  await controllers.start();
  await expect.poll(rows).toMatchObject([{ health: "Ready" }]);
});
