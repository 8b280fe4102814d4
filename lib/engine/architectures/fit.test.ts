import fc from "fast-check";
import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { clusterInventories, globalizations } from "@/lib/model/resources";
import { overrideOf } from "@/test/support/changes";
import { cluster, manifest, MemoryHub } from "@/test/support/memory-hub";
import { deployment, namespace } from "@/test/support/objects";
import { recorded } from "../intent/draft";
import { Explainer } from "../placement/explain";
import { imagesOfWorkload } from "./known";
import { answerTo } from "./questions";

const TIMING = { now: 0, graceMs: 0 };
const NODES = { amd: ["amd64"], arm: ["arm64"], mixed: ["amd64", "arm64", "arm64"] };
const STRATEGIES = [
  {},
  { schedulingStrategy: "Dividing", dividingScheduling: { type: "Static" } },
  {
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Dynamic", dynamicDividing: { strategy: "Spread" } },
  },
];

/** An image is named after its architectures. */
const web = (...images: string[]) =>
  deployment("shop", "web", 6, {
    containers: images.map((image) => ({ image, resources: { requests: { cpu: "1" } } })),
  });

function hubWith(workload, spec: object = {}, scope: object = {}, space = namespace("shop")) {
  const hub = new MemoryHub(manifest(workload), manifest(space));
  for (const [name, architectures] of Object.entries(NODES)) {
    const nodes = architectures.map((architecture, index) => ({
      name: `${index}`,
      ready: "True",
      labels: { "kubernetes.io/arch": architecture },
      allocatable: { cpu: "4", pods: "100" },
      requested: {},
    }));
    const report = { scope: { nodes: [...new Set(architectures)], ...scope } };
    const metadata = { namespace: name, name };
    const { apiVersion, kind } = clusterInventories;
    hub.put(cluster(name, { name }), {
      apiVersion,
      kind,
      metadata,
      spec: { nodes, architectures: report },
    });
  }
  hub.subscribe({
    subscribers: [{ clusterAffinity: {} }],
    feeds: [space, workload].map(feedOf),
    ...spec,
  });
  return hub;
}

function answered(hub: MemoryHub) {
  for (const question of hub.plan(TIMING).questions!) {
    const platforms = question.image.split("-").map((each) => `linux/${each}`);
    hub.put(answerTo(question, question.image === "broken" ? { error: "down" } : { platforms }));
  }
  return hub.plan(TIMING);
}
const namesIn = ({ targets }) => targets.map(({ cluster }) => cluster.name);

test.each(STRATEGIES)(
  "under %j an image waits, and then skips a cluster that cannot run it",
  (spec) => {
    const hub = hubWith(web("amd64-arm64", "amd64"), spec);
    expect(hub.plan(TIMING)).toMatchObject({ held: true, targets: [], problems: [] });
    const plan = answered(hub);
    expect(namesIn(plan)).toEqual(["amd", "mixed"]);
    expect(new Explainer(hub.state, plan).verdictOn(plan.excluded[0].cluster).summary).toMatch(
      /web: amd64 runs only on amd64, and the cluster's nodes are arm64\.$/,
    );
  },
);

test("room counts only nodes that can run the images", () => {
  const workload = web("amd64");
  workload.spec.replicas = 10;
  const hub = hubWith(workload, STRATEGIES[2]);
  const plan = answered(hub);
  expect([...plan.unplaced.values()]).toEqual([2]);
  expect(
    new Explainer(hub.state, plan).verdictOn(plan.targets[1].cluster).workloads[0].message,
  ).toContain("2 are of an architecture that its images lack");
});

test("an image that cannot be inspected excludes nothing and is reported, but the others still count", () => {
  const plan = answered(hubWith(web("broken")));
  expect([namesIn(plan).length, plan.warnings]).toMatchObject([3, [{ code: "ImageNotInspected" }]]);
  expect(namesIn(answered(hubWith(web("broken", "arm64"))))).toEqual(["arm", "mixed"]);
});

test("images with nothing in common fit no cluster", () => {
  expect(answered(hubWith(web("amd64", "arm64"))).problems).toMatchObject([
    { code: "NoFeasibleCluster", message: expect.stringContaining("No node can run") },
  ]);
});

test("each cluster is judged by the image that its overrides give it", () => {
  const hub = hubWith(web("amd64"));
  const path = "/spec/template/spec/containers/0/image";
  const clusterAffinity = {
    matchExpressions: [{ key: "name", operator: "NotIn", values: ["mixed"] }],
  };
  const patch = [{ op: "replace", path, value: "arm64" }];
  hub.put(
    overrideOf("arm", web(), patch, { clusterAffinity, overridePolicy: "ApplyNow", priority: 1 }),
  );
  const name = { kind: globalizations.kind as "Globalization", name: "arm" };
  hub.put(...recorded(hub.state, [name]).overrideRevisions.all());
  expect(namesIn(answered(hub))).toEqual(["arm", "mixed"]);
});

test("nothing is asked for a namespace that the config leaves out", () => {
  const space = { ...namespace("shop"), metadata: { name: "shop", labels: { skip: "" } } };
  const namespaceSelector = { matchExpressions: [{ key: "skip", operator: "DoesNotExist" }] };
  const plan = hubWith(web("amd64"), {}, { namespaceSelector }, space).plan(TIMING);
  expect([plan.questions, namesIn(plan).length]).toEqual([[], 3]);
});

test("through any edits, no cluster is sent an image that it cannot run, and none loses the app", () => {
  const edits = fc.array(fc.constantFrom("amd64", "arm64", "amd64-arm64"), {
    minLength: 1,
    maxLength: 5,
  });
  const check = (spec: object, images: string[]) => {
    const hub = hubWith(web(images[0]), spec);
    let bound: string[] = [];
    for (const image of images) {
      hub.put(manifest(web(image)));
      for (const { targets } of [hub.plan(TIMING), answered(hub)])
        for (const { cluster, objects = [] } of targets)
          for (const sent of objects.flatMap(({ object }) => imagesOfWorkload(object)))
            expect(NODES[cluster.name].some((each) => sent.includes(each))).toBe(true);
      const now = hub.settle(TIMING).bindingClusters!;
      if (spec !== STRATEGIES[2]) expect(now).toEqual(expect.arrayContaining(bound));
      bound = now;
    }
  };
  fc.assert(fc.property(fc.constantFrom(...STRATEGIES), edits, check), { seed: 6, numRuns: 60 });
});
