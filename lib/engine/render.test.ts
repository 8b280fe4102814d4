import { expect, test } from "vitest";
import { configMap } from "@/test/support/objects";
import {
  CHART,
  entry,
  merge,
  operations,
  OverrideHub,
  widgetWith,
} from "@/test/support/override-hub";

function rendered(feed, ...entries) {
  const hub = new OverrideHub(feed);
  entries.forEach((each, priority) => hub.override(`o${priority}`, [each], { priority }));
  const [{ objects, problems }] = hub.plan().targets;
  return { object: objects?.[0].object, message: problems[0]?.message };
}

const conf = (text: unknown) => configMap("shop", "c", { conf: text });
const inConf = (type, patch, fieldFormat?) =>
  entry(type, patch, { fieldPath: "/data/conf", fieldFormat });
const helm = (values: unknown) => entry("Helm", values);
const chart = (patch: unknown) => entry("Helm", patch, { overrideChart: true });
const HUGE = "9007199254740993";

test("Helm values merge deeply: lists are replaced, and a null removes a value or else stays", () => {
  const { object } = rendered(
    CHART,
    helm("db: {size: 1, user: app}\nzones: [a, b]\nold: 1"),
    helm({ db: { size: 2 }, zones: ["c"], old: null, builtIn: null }),
  );
  expect(object.values).toEqual({ db: { size: 2, user: "app" }, zones: ["c"], builtIn: null });
});

test("overrideChart changes the chart, but not which it is or where it goes", () => {
  const spec = { version: "2.0.0", chart: "other", targetNamespace: "other" };
  expect(rendered(CHART, chart({ spec, values: { a: 1 } })).object).toEqual({
    ...CHART,
    spec: { ...CHART.spec, version: "2.0.0" },
    values: {},
  });
});

test.each([
  ["a: 1 # why\nb: 1\n", inConf("FieldMergePatch", { b: null, c: "no" }), 'a: 1\nc: "no"\n'],
  [
    "[1]",
    inConf("FieldJSONPatch", [{ op: "add", path: "/-", value: 2 }], "JSON"),
    "[\n    1,\n    2\n]",
  ],
  ["", inConf("FieldMergePatch", { a: 1 }), ""],
  ["a: 1", inConf("FieldMergePatch", '{"__proto__": {"b": 1}}'), "__proto__:\n  b: 1\na: 1\n"],
])("a Field patch rewrites %j", (before, patch, after) => {
  expect(rendered(conf(before), patch).object.data).toEqual({ conf: after });
});

test.each([
  ["only the type Helm", CHART, merge({ spec: { version: "2" } })],
  ["only to a HelmChart", conf(""), helm({ a: 1 })],
  ["may not change", CHART, chart({ metadata: { name: "other" } })],
  ["spec.repo is not valid", CHART, chart({ spec: { repo: null } })],
  ["/data/conf does not exist", configMap("shop", "c"), inConf("FieldMergePatch", { a: 1 })],
  ["/data/conf is not a string", conf(1), inConf("FieldMergePatch", { a: 1 })],
  ["does not hold JSON", conf("a: 1"), inConf("FieldMergePatch", { a: 1 }, "JSON")],
  ["has no fieldPath", conf("a: 1"), entry("FieldMergePatch", { a: 1 })],
  ["cannot be read", conf(""), merge(`{"big": ${HUGE}}`)],
  ["cannot be read", conf(""), entry("JSONPatch", `[{op: add, path: /big, value: ${HUGE}}]`)],
  ["cannot be read", CHART, helm(`big: ${HUGE}`)],
  ["cannot be read", conf(`{"big": ${HUGE}}`), inConf("FieldMergePatch", { a: 1 }, "JSON")],
  ["beyond 2^53", widgetWith(JSON.parse(`{"big": ${HUGE}}`)), merge({ spec: { a: 1 } })],
])("nothing is delivered: %s", (message, feed, patch) => {
  expect(rendered(feed, patch)).toEqual({ message: expect.stringContaining(message) });
});

test.each([
  [widgetWith({}), merge('{"spec": {"__proto__": {"a": 1}}}'), "spec"],
  [widgetWith({}), operations({ op: "add", path: "/spec/__proto__", value: { a: 1 } }), "spec"],
  [CHART, helm('{"__proto__": {"a": 1}}'), "values"],
])("__proto__ is plain data (%#)", (feed, patch, field) => {
  expect(JSON.stringify(rendered(feed, patch).object[field])).toBe('{"__proto__":{"a":1}}');
  expect({}).not.toHaveProperty("a");
});
