import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { GROUP_PREFIX, PROTECTED_NODE } from "@/lib/model/node-marks";
import type { GroupSpec } from "@/lib/model/resources";
import { trimPod } from "../inventory";
import { assignmentOn, wantedBy } from "./assign";
import { secondsUntilEviction } from "./evictions";
import { liveGroupNodes } from "./live";
import { fullnessOf, type GroupNode } from "./node";
import { packStateOn, type Patience } from "./pack-left";
import { afterChange, planGroup, statusOfGroup } from "./plan";

const node = (name: string, more: Partial<GroupNode> = {}): GroupNode => ({
  name,
  labels: {},
  taints: [],
  isOpen: true,
  fullness: 0,
  ...more,
});
const inAssignment = (name: string, assignment: string) =>
  node(name, { labels: { [`${GROUP_PREFIX}g`]: assignment } });

function settled(spec: GroupSpec | undefined, nodes: GroupNode[], patience?: Patience) {
  const { changes } = planGroup("g", spec, nodes, patience);
  const changed = new Map(changes.map((change) => [change.node, afterChange("g", change)]));
  return nodes.map((each) => changed.get(each) ?? each);
}
const assignments = (nodes: GroupNode[]) =>
  nodes.map((each) => assignmentOn(each, "g") ?? "-").join(" ");
const states = (nodes: GroupNode[]) => nodes.map((each) => packStateOn(each, "g") ?? "-").join(" ");

test.each([
  [10, 2, 50, 5],
  [7, 0, 50, 3],
  [10, 4, 25, 4],
  [5, 0, 10, 1],
  [5, 0, 0, 0],
])(
  "of %i nodes, the number %i and the percentage %i want %i",
  (matched, numDesired, percentDesired, wanted) => {
    expect(wantedBy({ name: "a", numDesired, percentDesired }, matched)).toBe(wanted);
  },
);

const two = (name: string) => ({ name, numDesired: 2 });

test("a short assignment takes from the lowest priority, and the earliest name leaves", () => {
  const nodes = [
    inAssignment("1", "a"),
    inAssignment("2", "b"),
    inAssignment("3", "b"),
    inAssignment("4", "c"),
    inAssignment("5", "c"),
  ];
  const spec = { assignments: [two("a"), two("b"), two("c")] };
  expect(assignments(settled(spec, nodes))).toBe("a b b a c");
  expect(statusOfGroup("g", spec, settled(spec, nodes))).toMatchObject({
    numMatched: 5,
    state: "NotSatisfied",
    message: "c has 1 of 2 nodes.",
  });
});

test("a new node fills a gap before a node of the default assignment is moved", () => {
  const spec = { assignments: [two("a")], defaultAssignment: { name: "rest" } };
  expect(
    assignments(settled(spec, [inAssignment("1", "rest"), inAssignment("2", "a"), node("3")])),
  ).toBe("rest a a");
});

const packing = (packLeft = {}): GroupSpec => ({
  defaultAssignment: { name: "all", schedulingMode: "PackLeft", packLeft },
});
const filled = (...percents: (number | undefined)[]) =>
  percents.map((fullness, index) => node("abcdefgh"[index], { fullness }));

test.each([
  [[90, 85, 80, 10, 0], {}, "Use Use Avoid Deny Deny"],
  [[0, 0, 0], {}, "Deny Avoid Use"],
  [[50, 1, 0, 0], { fullPercent: 0 }, "Use Use Deny Avoid"],
  [[5, 4, 3, 2, 1], { numAvoid: 2 }, "Use Avoid Avoid Deny Deny"],
  [[5, 4, 3, 2, 1], { numAvoid: 0 }, "Use Avoid Deny Deny Deny"],
  [[5, 4, 3, 2, undefined], { percentAvoid: 40 }, "Use Avoid Avoid Deny -"],
])("PackLeft on %j with %j gives %s", (percents, options, expected) => {
  expect(states(settled(packing(options), filled(...percents)))).toBe(expected);
});

test("a node at exactly the threshold is not above it, and one without a size has no fullness", () => {
  expect(fullnessOf({ cpu: 7, memory: 0 }, { cpu: 100, memory: 1 })).toBe(7);
  expect(fullnessOf({ cpu: 7, memory: 0 }, { cpu: 0, memory: 1 })).toBeUndefined();
});

test("a node that is cordoned keeps its state, and another takes its place", () => {
  const [a, b, c] = settled(packing(), filled(0, 0, 0));
  expect(states(settled(packing(), [a, b, { ...c, isOpen: false }]))).toBe("Avoid Use Use");
});

test("a closed node opens for a waiting pod once the open ones have no pod slot left", () => {
  const status = {
    allocatable: { cpu: "8", memory: "8Gi", pods: "2" },
    conditions: [{ type: "Ready", status: "True" }],
  };
  const object = (kind: string, name: string) => ({ apiVersion: "v1", kind, metadata: { name } });
  const live = ["a", "b", "c"].map((name) => ({ ...object("Node", name), status }));
  const pod = trimPod({ ...object("Pod", "small"), spec: { containers: [{}] } });
  const statesWith = (counts: Record<string, number>) => {
    const podsOn = (name = "waiting") => Array(counts[name] ?? 0).fill(pod);
    return states(settled(packing(), liveGroupNodes(live, podsOn)));
  };
  expect(statesWith({ b: 1, c: 2, waiting: 1 })).toBe("Deny Avoid Use");
  expect(statesWith({ b: 2, c: 2, waiting: 1 })).toBe("Avoid Avoid Use");
});

test("however the load swings, a node opens at once, and closes only after the wait", () => {
  const swings = fc.array(fc.array(fc.nat(100), { minLength: 4, maxLength: 4 }), { maxLength: 30 });
  const rank = (each: GroupNode) => ["Use", "Avoid", "Deny"].indexOf(packStateOn(each, "g")!);
  fc.assert(
    fc.property(swings, (loads) => {
      let nodes = settled(packing(), filled(0, 0, 0, 0));
      let closing = new Map<string, number>();
      const changedAt = [-5, -5, -5, -5];
      // The last load lasts, so in the end nothing waits.
      for (const [now, load] of [...loads, ...Array(7).fill([9, 0, 90, 3])].entries()) {
        const before = nodes.map((each, index) => ({ ...each, fullness: load[index] }));
        const patience = { closing, now, settleMs: 5 };
        [nodes, { closing }] = [
          settled(packing(), before, patience),
          planGroup("g", packing(), before, patience),
        ];
        settled(packing(), before).forEach((due, index) => {
          expect(rank(nodes[index])).toBeLessThanOrEqual(rank(due));
          if (rank(nodes[index]) > rank(before[index]))
            expect(now - changedAt[index]).toBeGreaterThanOrEqual(5);
          if (rank(nodes[index]) !== rank(before[index])) changedAt[index] = now;
        });
      }
      expect(states(nodes)).toBe("Avoid Deny Use Deny");
    }),
    { seed: 1, numRuns: 200 },
  );
});

const OTHER_TAINT = { key: "other", effect: "NoSchedule" } as const;
const anyAssignment = (name: string) =>
  fc.record({
    name: fc.constant(name),
    numDesired: fc.nat(3),
    percentDesired: fc.constantFrom(0, 10, 50),
    mode: fc.constantFrom("LabelOnly", "LabelAndTaint"),
    taintEffect: fc.constantFrom("", "NoExecute"),
    schedulingMode: fc.constantFrom("", "PackLeft"),
  });
const anySpec = fc.record(
  {
    targetLabels: fc.constant({ pool: "yes" }),
    assignments: fc
      .tuple(anyAssignment("a"), anyAssignment("b"))
      .chain((all) => fc.shuffledSubarray(all)),
    defaultAssignment: anyAssignment("rest"),
  },
  { requiredKeys: ["assignments"] },
) as fc.Arbitrary<GroupSpec>;
const anyNodes = fc
  .array(
    fc.record({
      pool: fc.constantFrom("yes", "yes", "no"),
      isProtected: fc.constantFrom("true", "no", "no", "no"),
      fullness: fc.nat(100),
    }),
    { maxLength: 6 },
  )
  .map((all) =>
    all.map(({ pool, isProtected, fullness }, index) =>
      node(`n${index}`, {
        labels: { pool, [PROTECTED_NODE]: isProtected },
        taints: [OTHER_TAINT],
        fullness,
      }),
    ),
  );
const runs = { seed: 1, numRuns: 400 };

test("a second pass changes nothing, the order of nodes nothing, and a deletion leaves no trace", () => {
  fc.assert(
    fc.property(anySpec, anySpec, anyNodes, (earlier, spec, bare) => {
      const start = settled(earlier, bare);
      const nodes = settled(spec, start);
      expect(planGroup("g", spec, nodes).changes).toEqual([]);
      expect(settled(spec, start.toReversed()).reverse()).toEqual(nodes);
      expect(settled(undefined, nodes)).toEqual(bare);
      for (const each of nodes)
        if (each.labels[PROTECTED_NODE] === "true") expect(assignmentOn(each, "g")).toBeUndefined();
    }),
    runs,
  );
});

test("after an edit, a join or a loss, no other labelling with the same counts moves fewer nodes", () => {
  fc.assert(
    fc.property(
      anySpec,
      anySpec,
      anyNodes,
      fc.nat(6),
      fc.boolean(),
      (earlier, spec, bare, lost, joins) => {
        const start = settled(earlier, bare).filter((_, index) => index !== lost);
        if (joins) start.push(node("m", { labels: { pool: "yes" } }));
        const eligible = start.filter(
          ({ labels }) =>
            labels[PROTECTED_NODE] !== "true" && (!spec.targetLabels || labels.pool === "yes"),
        );
        const [before, after] = [eligible, settled(spec, eligible)].map((nodes) =>
          assignments(nodes).split(" "),
        );
        const count = (labels: string[], label: string) =>
          labels.filter((each) => each === label).length;
        const mostKept = sum(
          [...new Set(after)].map((label) => Math.min(count(before, label), count(after, label))),
        );
        expect(after.filter((label, index) => label === before[index])).toHaveLength(mostKept);

        let left = eligible.length;
        for (const assignment of spec.assignments!) {
          const granted = Math.min(left, wantedBy(assignment, eligible.length));
          expect(count(after, assignment.name)).toBe(granted);
          left -= granted;
        }
      },
    ),
    runs,
  );
});

test.each([
  [[], 0],
  [[{ operator: "Exists" }], Infinity],
  [[{ key: "k", value: "other" }], 0],
  [[{ key: "k", value: "v", effect: "NoExecute", tolerationSeconds: 30 }], 30],
])("a pod with the tolerations %j outlasts a new taint by %d s", (tolerations, seconds) => {
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "p" }, spec: { tolerations } };
  expect(secondsUntilEviction(pod, [{ key: "k", value: "v", effect: "NoExecute" }])).toBe(seconds);
});
