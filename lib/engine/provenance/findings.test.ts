import { expect, test } from "vitest";
import { configMap, deployment } from "@/test/support/objects";
import { entry, merge, operations, OverrideHub } from "@/test/support/override-hub";
import { findingsIn } from "./findings";

/** Each finding's code, and the overrides that it names. */
function findings(hub: OverrideHub) {
  const all = hub.state.overrideRevisions.all().map(({ spec }) => spec.override);
  expect(hub.plan().problems).toEqual([]);
  return findingsIn(hub.state, [hub.plan()], all).map(({ code, overrides }) =>
    [code, ...overrides.map(({ name }) => name)].join(" "),
  );
}

const set = (data: object) => merge({ data });
const inConf = (patch: object) => entry("FieldMergePatch", patch, { fieldPath: "/data/conf" });
const add = (path: string, value: unknown) => operations({ op: "add", path, value });
const [X1, X2] = [set({ x: "1" }), set({ x: "2" })];
const LATER = { priority: 600 };
const PROD = { clusterAffinity: { matchLabels: { env: "prod" } } };

test.each([
  ["beats it everywhere", X1, X2, LATER, ["Shadowed one two"]],
  ["removes its map", X1, merge({ data: null }), LATER, ["Shadowed one two"]],
  ["undoes its removal", set({ from: null }), set({ from: "2" }), LATER, ["Shadowed one two"]],
  ["beats it inside a string", inConf({ a: 2 }), inConf({ a: 3 }), LATER, ["Shadowed one two"]],
  ["beats one of its fields", set({ x: "1", y: "1" }), X2, LATER, []],
  ["beats it on some clusters", X1, X2, { ...LATER, ...PROD }, []],
  ["is a Localization of the same priority", X1, X2, { on: "a" }, []],
  ["fills its map", add("/metadata/labels", {}), add("/metadata/labels/a", "b"), LATER, []],
  ["moves its value", X1, operations({ op: "move", from: "/data/x", path: "/data/y" }), LATER, []],
  ["ties on its field", set({ x: "1", y: "1" }), X2, {}, ["PriorityTie two one"]],
  ["ties on some clusters", X1, X2, PROD, ["PriorityTie two one"]],
  ["has its priority and another field", X1, set({ y: "2" }), {}, []],
  ["has its priority and another key in a string", inConf({ a: 2 }), inConf({ b: 2 }), {}, []],
  ["sets only what is not delivered", X1, merge({ status: { a: 1 } }), LATER, ["NoEffect two"]],
])("a second override that %s", (_, first, second, options, expected) => {
  const hub = new OverrideHub(configMap("shop", "c", { from: "feed", conf: "a: 1\n" }));
  hub.override("one", [first]);
  hub.override("two", [second], options);
  expect(findings(hub)).toEqual(expected);
});

test("two overrides whose fields a third removes together have no tie", () => {
  const hub = new OverrideHub(configMap("shop", "c"));
  hub.override("one", [X1]);
  hub.override("two", [set({ y: "1" })]);
  hub.override("three", [merge({ data: null })], { on: "a" });
  expect(findings(hub)).toEqual([]);
});

test.each([
  ["Dividing", ["ReplicasOverruled count"]],
  ["Replication", []],
] as const)("an override of the replicas under %s", (schedulingStrategy, expected) => {
  const hub = new OverrideHub(deployment("shop", "web", 6), { schedulingStrategy });
  hub.override("count", [merge({ spec: { replicas: 9 } })]);
  hub.override("other", [merge({ spec: { paused: true } })]);
  expect(findings(hub)).toEqual(expected);
});
