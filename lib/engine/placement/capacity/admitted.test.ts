import { expect, test } from "vitest";
import { Explainer } from "@/lib/engine/placement/explain";
import { feedOf } from "@/lib/model/feed";
import { cluster, countsOf, manifest, MemoryHub } from "@/test/support/memory-hub";
import { namespace, podRule } from "@/test/support/objects";
import { dynamic, inventory, needing, node } from "@/test/support/placing";

const BATCH = { key: "pool", value: "batch", effect: "NoSchedule" };
const NODES = [
  node("batch", { cpu: "2" }, { labels: { pool: "batch" }, taints: [BATCH] }),
  node("open", { cpu: "5" }),
  node(
    "spare",
    { cpu: "10" },
    {
      taints: [
        { key: "nag.packleft.scheduling.kube-valet.io/pools", value: "Deny", effect: "NoSchedule" },
      ],
    },
  ),
];
const RULE = podRule(
  { name: "batch" },
  { app: "web" },
  { nodeSelector: { pool: "batch" }, tolerations: [BATCH] },
);
const reported = (fields = {}, spec = RULE.spec) => ({
  rules: { items: [{ name: "batch", spec }], exceptions: [], ...fields },
});

function hubWith(report: object, ...feeds) {
  const stored = inventory("a", NODES);
  const all = [needing("web", 100, { cpu: 1 }), ...feeds];
  const hub = new MemoryHub(...all.map((each) => manifest(each)), cluster("a"), {
    ...stored,
    spec: { ...stored.spec, ...report },
  });
  hub.subscribe({ feeds: all.map(feedOf), subscribers: [{ clusterAffinity: {} }], ...dynamic() });
  return hub;
}

const ignored = {
  ...namespace("shop"),
  metadata: { name: "shop", labels: { "kube-valet.io/ignore": "" } },
};

test.each([
  ["no rule, where PackLeft's taint takes no room away", {}, [], 15],
  ["a rule", reported(), [], 2],
  ["a rule that only tolerates", reported({}, { scheduling: { tolerations: [BATCH] } }), [], 17],
  ["a rule for other pods", reported({}, { ...RULE.spec, targetLabels: { app: "api" } }), [], 15],
  [
    "a webhook out of reach",
    { ...reported(), webhook: { reachable: false, message: "No." } },
    [],
    15,
  ],
  ["a namespace that opts out", reported({ exceptions: ["shop"] }), [], 15],
  ["a namespace feed that opts out", reported(), [ignored], 15],
  ["opt-in, and a namespace that has not", reported({ optIn: true }), [], 15],
  ["opt-in, and a namespace that has", reported({ optIn: true, exceptions: ["shop"] }), [], 2],
  ["a rule among the feeds", {}, [RULE], 2],
  [
    "a feed that edits the reported rule",
    reported(),
    [podRule({ name: "batch" }, {}, { tolerations: [BATCH] })],
    17,
  ],
  [
    "a rule among the feeds, of a kind that is another system's",
    { unserved: [{ kind: RULE.kind, message: "No." }] },
    [RULE],
    15,
  ],
])("room with %s", (_, report, feeds, room) => {
  expect(countsOf(hubWith(report, ...feeds).plan()).a).toBe(room);
});

test("the explanation names the rule", () => {
  const hub = hubWith(reported());
  const plan = hub.plan();
  const [{ message }] = new Explainer(hub.state, plan).verdictOn(plan.targets[0].cluster).workloads;
  expect(message).toContain(
    "The rule batch sets the pod's nodeSelector and tolerations. Of its 3 nodes, 2 are not selected by the pod.",
  );
});
