import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, sameJson } from "@/lib/model/digest";
import { toYaml } from "@/lib/model/yaml-write";
import { configMap, deployment } from "@/test/support/objects";
import {
  anyMove,
  anyRecord,
  CHART,
  entry,
  makeMove,
  merge,
  operations,
  OverrideHub,
  widgetWith,
} from "@/test/support/override-hub";
import { spansOf } from "./lines";
import { entriesOf, type Source, type Trace, traceAt, valueOf, walk } from "./trace";

const nameOf = (source?: Source) =>
  source?.type === "Override" ? source.revision.spec.override.name : source?.type;
const pastOf = ({ replaced }: Pick<Trace, "replaced">) =>
  replaced.map(({ source, value }) => [nameOf(source), value]);

/** Each line of cluster a's object, with who set it. */
function blame(hub: OverrideHub) {
  const { object, trace } = hub.on("a");
  const yaml = toYaml(object);
  const spans = spansOf(yaml, trace);
  return yaml.split("\n").map((text, index) => {
    const span = spans.findLast(({ first, last }) => first <= index + 1 && index + 1 <= last);
    return `${text.trim()} <- ${nameOf(span?.source)}`;
  });
}

function overridden(spec, moves) {
  const hub = new OverrideHub(widgetWith(spec));
  let object = hub.feed;
  moves.forEach((move, priority) => {
    const made = makeMove(object, move);
    if (!made) return;
    hub.override(`o${priority}`, [made.patch], { priority });
    object = made.object;
  });
  return hub;
}
const anyHub = fc.tuple(anyRecord, fc.array(anyMove, { minLength: 1, maxLength: 8 }));
const SEEDED = { seed: 4, numRuns: 400 };

test("a trace holds the delivered object, and each line of it has a span", () => {
  const holds = fc.property(anyHub, ([spec, moves]) => {
    const { object, trace } = overridden(spec, moves).on("a");
    expect(canonicalJson(valueOf(trace))).toBe(canonicalJson(object));
    const yaml = toYaml(object);
    const spans = spansOf(yaml, trace).slice(1);
    expect(spans).toHaveLength([...walk(trace)].length - 1);
    const lines = spans.flatMap(({ first, last }) =>
      Array.from({ length: last - first + 1 }, (_, offset) => first + offset),
    );
    expect(new Set(lines).size).toBe(yaml.split("\n").length - 1);
    expect(Math.max(...lines)).toBe(yaml.split("\n").length - 1);
  });
  fc.assert(holds, SEEDED);
});

/** Makes each scalar tell where in the feed it stands. */
function marked(value, path = "") {
  if (typeof value !== "object" || value === null) return `feed${path}`;
  if (Array.isArray(value)) return value.map((item) => marked(item, `${path}/*`));
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, marked(part, `${path}/${key}`)]),
  );
}

test("a value is the feed's only if the feed has it in that field, wherever its list item has gone", () => {
  const check = (trace: Trace, path: string) => {
    if (!trace.children && trace.source.type === "Feed") expect(trace.value).toBe(`feed${path}`);
    for (const [key, part] of entriesOf(trace))
      check(part, `${path}/${Array.isArray(trace.children) ? "*" : key}`);
  };
  const holds = fc.property(anyHub, ([spec, moves]) => {
    const { object, trace } = overridden(marked(spec), moves).on("a");
    const traced = traceAt(trace, ["spec"]);
    if (traced) check(traced, "");
    const isTouched = [...walk(trace)].some(
      ([, { source, removed }]) => source.type !== "Feed" || removed.length > 0,
    );
    expect(isTouched || sameJson(object.spec, marked(spec))).toBe(true);
  });
  fc.assert(holds, SEEDED);
});

test("blame follows items through insertions, removals, moves and copies", () => {
  const hub = new OverrideHub(widgetWith({ list: ["p", "q", "r", "s"] }));
  const steps = {
    edit: { op: "replace", path: "/spec/list/2", value: "R" },
    insert: { op: "add", path: "/spec/list/0", value: "new" },
    remove: { op: "remove", path: "/spec/list/2" },
    move: { op: "move", from: "/spec/list/1", path: "/spec/list/-" },
    copy: { op: "copy", from: "/spec/list/2", path: "/spec/one" },
  };
  Object.entries(steps).forEach(([name, step], priority) =>
    hub.override(name, [operations(step)], { priority }),
  );
  expect(blame(hub).slice(-6, -1)).toEqual([
    "- new <- insert",
    "- R <- edit",
    "- s <- Feed",
    "- p <- move",
    "one: s <- copy",
  ]);
  const { removed } = traceAt(hub.on("a").trace, ["spec", "list"])!;
  expect(removed.map((each) => [nameOf(each.source), ...pastOf(each)])).toEqual([
    ["remove", ["Feed", "q"]],
    ["move", ["Feed", "p"]],
  ]);
});

test("a map that is removed names who had set each of its parts", () => {
  const hub = new OverrideHub(widgetWith({ map: { a: 1, b: 1 } }));
  hub.override("set", [merge({ spec: { map: { b: 2 } } })], { priority: 1 });
  hub.override("drop", [merge({ spec: { map: null } })], { priority: 2 });
  expect(pastOf(traceAt(hub.on("a").trace, ["spec"])!.removed[0])).toEqual([
    ["set", { b: 2 }],
    ["Feed", { a: 1 }],
  ]);
});

test.each([
  ["YAML", "a: 1\nb: 1\n", ["a: 1 <- Feed", "b: 2 <- field"]],
  ["JSON", '{"a": 1, "b": 1}', ['"a": 1, <- Feed', '"b": 2 <- field', "} <- field"]],
])("blame goes into a string of %s", (fieldFormat, conf, lines) => {
  const hub = new OverrideHub(configMap("shop", "c", { conf, last: "x\ny\n" }));
  const fieldPath = "/data/conf";
  hub.override("field", [entry("FieldMergePatch", { b: 2 }, { fieldPath, fieldFormat })]);
  expect(blame(hub).join("\n")).toContain([...lines, "last: | <- Feed", "x <- Feed"].join("\n"));

  hub.override("whole", [merge({ data: { conf: "" } })], { on: "a" });
  expect(pastOf(traceAt(hub.on("a").trace, ["data", "conf"])!)[0][0]).toBe("field");
});

test("blame covers a chart and its values", () => {
  const hub = new OverrideHub(CHART);
  hub.override("base", [entry("Helm", { db: { size: 1, user: "app" } })]);
  const version = entry("Helm", { spec: { version: "2.0.0" } }, { overrideChart: true });
  hub.override("local", [entry("Helm", { db: { size: 2 } }), version], { on: "a" });
  expect(blame(hub)).toEqual(
    expect.arrayContaining([
      "chart: db <- Feed",
      "version: 2.0.0 <- local",
      "size: 2 <- local",
      "user: app <- base",
    ]),
  );
  expect(pastOf(traceAt(hub.on("a").trace, ["values", "db", "size"])!)).toEqual([["base", 1]]);
});

test("a divided count is the placement's, and what delivery leaves out is not traced", () => {
  const hub = new OverrideHub(deployment("shop", "web", 6), { schedulingStrategy: "Dividing" });
  hub.override("more", [merge({ spec: { replicas: 9 }, status: { ready: 1 } })]);
  const { object, trace } = hub.on("a");
  expect(valueOf(trace)).toEqual(object);
  expect(blame(hub)).toContain("replicas: 2 <- Placement");
  expect(pastOf(traceAt(trace, ["spec", "replicas"])!)).toEqual([
    ["more", 9],
    ["Feed", 6],
  ]);
});
