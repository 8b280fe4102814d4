import fc from "fast-check";
import { expect, test } from "vitest";
import { readInput } from "@/lib/model/input";
import { podIn, podRule } from "@/test/support/objects";
import { podPatch } from "./admission";
import { admitByRules, applyRules, bookOf, flawOf, RULINGS } from "./rules";
import { reportRules } from "./rules-report";

const rule = (name: string, scheduling: object, namespace?: string) => ({
  name,
  namespace,
  spec: { scheduling },
});
const specAfter = (scheduling: object, pod) =>
  applyRules(bookOf([rule("r", scheduling)]), pod).pod.spec;
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const requiring = (...nodeSelectorTerms: object[]) => ({
  nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } },
});
const having = (key: string, operator: string, ...values: string[]) => ({
  matchExpressions: [{ key, operator, values }],
});
const NOT_READY = { key: "node.kubernetes.io/not-ready", operator: "Exists", effect: "NoExecute" };

test("the last rule by scope and name wins each field, in any order of input", () => {
  const rules = [
    rule("a", { nodeSelector: { by: "a" }, affinity: {} }),
    rule("z", { nodeSelector: { by: "z" }, tolerations: [] }),
    rule("b", { nodeSelector: { by: "own" } }, "shop"),
    rule("c", { nodeSelector: {} }, "shop"),
    rule("d", { nodeSelector: { by: "elsewhere" } }, "other"),
  ];
  const own = { affinity: requiring(having("a", "Exists")), tolerations: [{ key: "own" }] };
  const property = fc.property(
    fc.shuffledSubarray(rules, { minLength: rules.length }),
    (shuffled) => {
      const { pod, rulings } = applyRules(bookOf(shuffled), podIn("shop", {}, own));
      expect(pod.spec).toMatchObject({
        nodeSelector: { by: "own" },
        tolerations: own.tolerations,
      });
      expect(pod.spec.affinity).toEqual({});
      expect(rulings).toEqual([
        { field: "nodeSelector", rule: "shop/b", beat: ["z", "a"], replaced: false },
        { field: "affinity", rule: "a", beat: [], replaced: true },
      ]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("an empty target needs the label to be present and empty", () => {
  const book = bookOf([
    { name: "r", spec: { targetLabels: { tier: "" }, scheduling: { affinity: {} } } },
  ]);
  const counts = [{}, { tier: "a" }, { tier: "" }].map(
    (labels) => applyRules(book, podIn("shop", labels)).rulings.length,
  );
  expect(counts).toEqual([0, 0, 1]);
});

test("the tolerations that Kubernetes added stay, unless the rule has its own for that taint", () => {
  const gpu = { key: "example.com/gpu", operator: "Exists", effect: "NoSchedule" };
  const usual = { ...NOT_READY, tolerationSeconds: 300 };
  const containers = [{ resources: { limits: { [gpu.key]: 1 } } }];
  const pod = podIn(
    "shop",
    {},
    { containers, tolerations: [{ ...gpu, key: "example.com/own" }, gpu, usual] },
  );
  expect(specAfter({ tolerations: [{ key: "a" }] }, pod).tolerations).toEqual([
    { key: "a" },
    gpu,
    usual,
  ]);
  const hasty = { ...NOT_READY, tolerationSeconds: 5 };
  expect(specAfter({ tolerations: [hasty] }, pod).tolerations).toEqual([hasty, gpu]);
});

test("a daemon's pin goes into every term, and survives an empty affinity", () => {
  const matchFields = [{ key: "metadata.name", operator: "In", values: ["n1"] }];
  const pod = podIn(
    "shop",
    {},
    { affinity: requiring({ ...having("own", "Exists"), matchFields }) },
  );
  const daemon = {
    ...pod,
    metadata: { ...pod.metadata, ownerReferences: [{ kind: "DaemonSet", controller: true }] },
  };
  const terms = [having("a", "Exists"), having("b", "Exists")];
  expect(specAfter({ affinity: requiring(...terms) }, daemon).affinity).toEqual(
    requiring(...terms.map((term) => ({ ...term, matchFields }))),
  );
  expect(specAfter({ affinity: {} }, daemon).affinity).toEqual(requiring({ matchFields }));
  expect(specAfter({ affinity: {} }, pod).affinity).toEqual({});
});

test("a pod that names its node gets no selector", () => {
  const spec = specAfter(
    { nodeSelector: { a: "b" }, tolerations: [{ key: "a" }] },
    podIn("shop", {}, { nodeName: "n1" }),
  );
  expect([spec.nodeSelector, spec.tolerations]).toEqual([undefined, [{ key: "a" }]]);
});

test("the record is left off where annotations are full, and a copied one is dropped", () => {
  const annotated = (annotations: object) => ({
    ...podIn("shop"),
    metadata: { name: "p", namespace: "shop", annotations },
  });
  const full = annotated({ a: "x".repeat(256 * 1024 - 1) });
  const book = bookOf([rule("r", { nodeSelector: { a: "b" } })]);
  expect(podPatch(full, admitByRules(book, full))).toEqual([
    { op: "add", path: "/spec/nodeSelector", value: { a: "b" } },
  ]);
  expect(admitByRules(bookOf([]), annotated({ [RULINGS]: "[]" })).metadata.annotations).toEqual({});
});

test.each([
  [{ nodeSelector: { a: "not valid" } }, "nodeSelector.a is not a valid label value"],
  [{ tolerations: [{ value: "a" }] }, "tolerations[0].operator must be Exists"],
  [{ tolerations: [{ key: "a", tolerationSeconds: 1 }] }, "needs the effect NoExecute"],
  [{ affinity: requiring(having("a", "In")) }, "must have at least one value"],
  [{ affinity: requiring(having("a", "Gt", "x")) }, "must have one whole number"],
  [
    { affinity: requiring({ matchFields: having("a", "In", "b").matchExpressions }) },
    "must test metadata.name",
  ],
  [
    { affinity: { podAffinity: { [REQUIRED]: [{ topologyKey: "zone", matchLabelKeys: ["a"] }] } } },
    "needs a labelSelector",
  ],
])("a rule with %j is left out, and refused in a file", (scheduling, complaint) => {
  expect(flawOf({ scheduling })).toContain(complaint);
  expect(bookOf([rule("r", scheduling)]).size).toBe(0);
  const text = JSON.stringify(podRule({ name: "r" }, {}, scheduling));
  expect(() => readInput([{ name: "rule.json", text }], "default")).toThrow(complaint);
});

test("the report stays small, and keeps the cluster rules", () => {
  const many = Array.from({ length: 5000 }, (_, index) =>
    rule(`r${index}`, { nodeSelector: { a: "b" } }, "a"),
  );
  const report = reportRules([...many, rule("z", {})], [], false);
  expect(report.items[0].name).toBe("z");
  expect(report.items.length + report.omitted).toBe(5001);
  expect(JSON.stringify(report).length).toBeLessThan(200_000);
});
