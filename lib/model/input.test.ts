import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readInput } from "./input";
import { MASK } from "./mask";
import { formatIssue } from "./source";
import { toYaml } from "./yaml-write";

const APPS = "apps.clusternet.io/v1alpha1";

const make = (apiVersion, kind, name, body = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...body,
});
const configMap = (name, data = {}) => make("v1", "ConfigMap", name, { data });
const subscription = (spec) =>
  make(APPS, "Subscription", "app", { spec: { feeds: [], subscribers: [], ...spec } });
const yamlOf = (input) =>
  typeof input === "string" ? input : [input].flat().map(toYaml).join("---\n");
const inputs = (input) => readInput([{ name: "f.yaml", text: yamlOf(input) }], "team");
const read = (input) => inputs(input).map(({ object }) => object);

function issues(input) {
  try {
    read(input);
  } catch (error) {
    return error.issues.map(formatIssue);
  }
  return [];
}

describe("forms of a file", () => {
  const objects = [configMap("a", { mode: "0644", text: "one\n---\ntwo\n" }), subscription({})];
  const clean = read(objects);
  const json = (value) => JSON.stringify(value, null, "\t");
  const list = { apiVersion: "v1", kind: "List", metadata: {}, items: objects };

  test.each([
    ["a List", toYaml(list)],
    ["a List as JSON", json(list)],
    ["JSON objects in a row", objects.map(json).join("\n")],
    ["JSON lines", objects.map((object) => JSON.stringify(object)).join("\n")],
    [
      "Manifests",
      toYaml(make(APPS, "Manifest", "m", { template: objects[0] })) + `---\n${json(objects[1])}`,
    ],
    ["the same objects twice", [...objects, ...objects]],
  ])("%s reads like plain documents", (_, input) => expect(read(input)).toEqual(clean));

  test("a dirty file reads like a clean one", () => {
    const separator = fc.constantFrom(
      "---\n",
      "--- # next\n",
      "---\n---\n",
      "...\n---\n",
      "\n---  \n# a\n\n",
      "---\nnull\n---\n",
      "---\n\ufeff",
    );
    const style = fc.constantFrom(
      toYaml,
      (object) => `${json(object)}\n`,
      (object) => `# note\n${toYaml(object)}\n# end\n`,
    );
    const dirt = fc.record({
      start: fc.constantFrom(
        "",
        "\ufeff",
        "\n\n",
        "---\n",
        "\ufeff# top\n---\n",
        "%YAML 1.1\n---\n",
      ),
      styles: fc.tuple(style, style),
      between: separator,
      end: fc.oneof(fc.constant(""), separator),
      newline: fc.constantFrom("\n", "\r\n", "\r"),
    });
    const same = fc.property(dirt, ({ start, styles, between, end, newline }) => {
      const text = start + styles[0](objects[0]) + between + styles[1](objects[1]) + end;
      expect(read(text.replaceAll("\n", newline))).toEqual(clean);
    });
    fc.assert(same, { seed: 7420, numRuns: 500 });
  });

  test("a list of one kind lends its items their type", () => {
    const typed = { apiVersion: "v1", kind: "ConfigMapList", items: [{ metadata: { name: "a" } }] };
    expect(read(typed)).toMatchObject([{ apiVersion: "v1", kind: "ConfigMap" }]);
  });

  test("damaged text gives issues with a position, never a crash", () => {
    const text = yamlOf(objects);
    const junk = fc.constantFrom(
      "",
      "\n",
      " ",
      ":",
      "- ",
      "{",
      "]",
      '"',
      "*a",
      "&a ",
      "!",
      "~",
      "? ",
      "<<: ",
    );
    const cut = fc.tuple(fc.nat(text.length), fc.nat(12), junk);
    const survives = fc.property(fc.array(cut, { maxLength: 3 }), (cuts) => {
      const damaged = cuts.reduce(
        (at, [from, size, put]) => at.slice(0, from) + put + at.slice(from + size),
        text,
      );
      for (const issue of issues(damaged)) expect(issue).toMatch(/^f\.yaml:\d+:\d+: \S/);
    });
    fc.assert(survives, { seed: 7420, numRuns: 3000 });
  });
});

test("fields are found again, also inside a List and a Manifest", () => {
  const [{ locate }] = inputs(`# first
---
kind: List
items:
  - apiVersion: ${APPS}
    kind: Manifest
    metadata: {name: m}
    template:
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec:
        ports:
          - port: 80
`);
  expect(locate()).toEqual({ file: "f.yaml", line: 8, column: 5 });
  expect(locate(["spec", "ports", 0, "port"])).toMatchObject({ line: 14, column: 13 });
  expect(locate(["spec", "missing", "deeper"])).toMatchObject({ line: 12, column: 7 });
});

describe("what a server set is dropped", () => {
  const exported = { uid: "u", resourceVersion: "1", generation: 2, creationTimestamp: null };

  test("from every object", () => {
    const annotations = {
      "kubectl.kubernetes.io/last-applied-configuration": "{}",
      "berth.dev/author": "ada",
    };
    const metadata = {
      ...exported,
      annotations,
      labels: null,
      managedFields: [],
      ownerReferences: [],
    };
    const [object] = read(make("v1", "Pod", "a", { status: { phase: "Running" } }, metadata));
    expect(object).toEqual(make("v1", "Pod", "a", {}, { namespace: "team" }));
  });

  test("from a Service, but for chosen ports and headlessness", () => {
    const specOf = (spec, metadata) => read(make("v1", "Service", "a", { spec }, metadata))[0].spec;
    const spec = {
      clusterIP: "10.0.0.1",
      clusterIPs: ["10.0.0.1"],
      ports: [{ port: 80, nodePort: 30080 }],
    };
    expect(specOf(spec)).toEqual({ ports: spec.ports });
    expect(specOf(spec, exported)).toEqual({ ports: [{ port: 80 }] });
    expect(specOf({ clusterIP: "None" }, exported)).toEqual({ clusterIP: "None" });
  });

  test("from a Job, unless its selector is manual", () => {
    const labels = { "batch.kubernetes.io/controller-uid": "u" };
    const spec = {
      selector: { matchLabels: labels },
      template: { metadata: { labels: { ...labels, a: "b" } } },
    };
    const specOf = (more) =>
      read(make("batch/v1", "Job", "a", { spec: { ...spec, ...more } }))[0].spec;
    expect(specOf({})).toEqual({ template: { metadata: { labels: { a: "b" } } } });
    expect(specOf({ manualSelector: true })).toMatchObject(spec);
  });

  test("but a cluster keeps its status, in which a condition may be brief", () => {
    const spec = { clusterId: "0b6f1c52-7a0e-4d63-9c1b-3e5a8d2f4a01", syncMode: "Push" };
    const status = { allocatable: { cpu: 8 }, conditions: [{ type: "Ready", status: "False" }] };
    const cluster = make("clusters.clusternet.io/v1beta1", "ManagedCluster", "a", { spec, status });
    expect(read(cluster)[0].status).toMatchObject(status);
    cluster.status = { allocatable: { memory: "8 GB" } };
    expect(issues(cluster)).toEqual([
      expect.stringContaining("status.allocatable.memory must be a quantity"),
    ]);
  });
});

test("hub kinds get their defaults, also in place of a null", () => {
  const feeds = [{ apiVersion: "v1", kind: "Service", name: "a" }];
  expect(read(subscription({ feeds, schedulerName: null, priority: null }))[0].spec).toEqual({
    feeds,
    subscribers: [],
    schedulerName: "default",
    schedulingStrategy: "Replication",
    preemptionPolicy: "PreemptLowerPriority",
  });
});

test("a namespace follows the kind's scope, a CRD, or how a Subscription names the object", () => {
  const crd = (kind, scope) =>
    make("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${scope.toLowerCase()}.a.io`, {
      spec: { group: "a.io", scope, names: { kind } },
    });
  const feeds = [{ apiVersion: "a.io/v1", kind: "Unknown", name: "named", namespace: "team" }];
  const objects = read([
    make("v1", "Pod", "filled"),
    make("v1", "Pod", "kept", {}, { namespace: "own" }),
    make("rbac.authorization.k8s.io/v1", "ClusterRole", "a:dropped", {}, { namespace: "own" }),
    make(APPS, "Globalization", "dropped", { spec: {} }, { namespace: "own" }),
    make("a.io/v1", "Small", "filled"),
    make("a.io/v1", "Wide", "dropped", {}, { namespace: "own" }),
    make("a.io/v1", "Unknown", "named"),
    make("a.io/v1", "Unknown", "unnamed"),
    crd("Small", "Namespaced"),
    crd("Wide", "Cluster"),
    subscription({ feeds }),
  ]);
  const found = objects.slice(0, 8).map(({ metadata }) => metadata.namespace ?? "-");
  expect(found.join(" ")).toBe("team own - - team - team -");
  expect(() => readInput([], "Not Valid")).toThrow("default namespace");
});

const picking = (clusterAffinity) => subscription({ subscribers: [{ clusterAffinity }] });
const patching = (entry) => make(APPS, "Globalization", "a", { spec: { overrides: [entry] } });

test.each([
  ["just words", "1:1: Expected an object with apiVersion and kind, but this is text."],
  [{ kind: "Pod" }, "1:1: apiVersion is required."],
  [{ apiVersion: "v1", kind: "Pod" }, "metadata.name is required."],
  [
    make("apps.clusternet.io", "Subscription", "a"),
    "apiVersion must be v1, or a group and a version",
  ],
  [make("apps.clusternet.io/v1", "Subscription", "a"), `must be ${APPS}`],
  [make("v1", "Deployment", "a"), "Did you mean Deployment, of apps/v1?"],
  [make("v1", "secret", "a"), "2:1: v1 has no kind secret."],
  [make(APPS, "Subscripton", "a"), "Did you mean Subscription?"],
  [make(APPS, "Description", "a"), "Berth writes every Description itself."],
  [make(APPS, "Manifest", "a", { template: subscription({}) }), "cannot be a Manifest's template"],
  [make("v1", "Pod", "Web_1"), '4:3: metadata.name "Web_1" is not valid'],
  [make("v1", "Pod", 7), "metadata.name must be text, but is a number. Put it in quotes."],
  [
    make("v1", "Pod", "a", {}, { lables: {} }),
    'Unknown field "lables" in metadata. Did you mean "labels"?',
  ],
  [make("v1", "Pod", "a", {}, { labels: { v: 1.1 } }), "5:5: metadata.labels.v must be text"],
  [make("v1", "Pod", "a", {}, { labels: { "a/b/c": "" } }), "is not a valid key"],
  [make("v1", "Pod", "a", {}, { labels: { a: "b c" } }), "is not a valid label value"],
  [make("v1", "Pod", "a", {}, { annotations: { a: true } }), "must be text, but is a boolean"],
  [
    subscription({ feeds: undefined, feed: [] }),
    '6:3: Unknown field "feed" in spec. Did you mean "feeds"?',
  ],
  [subscription({ schedulingStrategy: "Divide" }), "must be one of Replication, Dividing."],
  [subscription({ priority: 1.5 }), "spec.priority must be a whole number."],
  [
    subscription({ subscribers: [{ clusterAffinity: {}, weight: -1 }] }),
    "weight must be at least 0.",
  ],
  [picking(null), "clusterAffinity is required. Write {} to pick every cluster."],
  [picking({ weight: 1 }), "It belongs further out"],
  [picking({ matchLabels: { env: null } }), "matchLabels.env must be text, but is empty."],
  [picking({ matchExpressions: [{ key: "a", operator: "In" }] }), "must have at least one entry"],
  [
    picking({ matchExpressions: [{ key: "a", operator: "Exists", values: ["b"] }] }),
    "must be left out",
  ],
  [patching({ type: "MergePatch", value: { a: 1 } }), 'Write "value: |"'],
  [[configMap("a"), configMap("a", { b: "c" })], "7:1: ConfigMap team/a is also at f.yaml:1"],
])("refuses case %#, with one message", (input, message) => {
  expect(issues(input)).toEqual([expect.stringContaining(message)]);
});

test("a selector cannot lose a key that JavaScript treats specially", () => {
  const selector = JSON.parse('{"matchLabels": {"__proto__": "a"}}');
  expect(issues(picking(selector))).toEqual([expect.stringContaining("is not a valid key")]);
  expect(issues(picking(selector.matchLabels))).toEqual([expect.stringContaining("Unknown field")]);
});

test("every document's mistakes are reported, up to a bound", () => {
  expect(
    issues("a: [\n---\nb: 1\nb: 2\n---\napiVersion: v1\n").map((issue) => issue.split(":")[1]),
  ).toEqual(["2", "4", "6"]);
  const many = issues("words\n---\n".repeat(500));
  expect(many).toHaveLength(51);
  expect(many.at(-1)).toContain("Reading stopped");
});

describe("a Secret", () => {
  const secret = (body) => make("v1", "Secret", "a", body);

  test("may hold base64, text and the mask", () => {
    const body = {
      data: { a: "aGk=", b: "aG\nk=\n", c: MASK, d: "" },
      stringData: { e: "hi", f: MASK },
    };
    expect(read(secret(body))[0]).toMatchObject(body);
  });

  test.each([
    [{ stringData: { password: "hunter2", pin: 4711 } }, "stringData.pin must be text"],
    [{ stringData: { password: { hunter2: 1 } } }, "stringData.password must be text"],
    [{ data: { password: "hunter2" } }, "data.password must be base64"],
    [{ stringData: { "a b": "hunter2" } }, 'stringData["a b"] is not a valid key'],
    [{ stringData: "hunter2" }, "stringData must be a mapping"],
    [{ stringdata: { password: "hunter2" } }, 'Did you mean "stringData"?'],
    [{ stringData: { password: "(hidden, changed)" } }, "placeholder"],
  ])("with %j is refused by key, never by value", (body, message) => {
    const found = issues(secret(body));
    expect(found).toEqual([expect.stringContaining(message)]);
    expect(found[0]).not.toMatch(/hunter2|4711/);
  });
});

describe("limits", () => {
  const MIB = 2 ** 20;
  const bomb = `a: &a ${"x".repeat(10_000)}\nb: [${"*a,".repeat(50)}]\n`;
  const listOf = (items) => `kind: List\nitems: [${items}]`;

  test.each([
    ["32 MiB", () => `# ${"é".repeat(16 * MIB)}`],
    ["50,000 documents", () => "a: 1\n---\n".repeat(50_001)],
    ["50,000 documents", () => listOf("1,".repeat(50_001))],
    ["1 MiB", () => configMap("a", { a: "x".repeat(MIB) })],
    ["1 MiB", () => `a: [${"1,".repeat(10 * MIB)}]`],
    ["1,000,000 keys and values", () => listOf("1,".repeat(10 * MIB))],
    [
      "8 MiB",
      () =>
        Array.from({ length: 100 }, (_, at) => toYaml(configMap(`c${at}`)) + bomb).join("---\n"),
    ],
  ])("input past %s is refused by that name", (limit, input) => {
    expect(issues(input())).toEqual([expect.stringContaining(`limit of ${limit}`)]);
  });

  test("an object just under its limit, and a List over it, are read", () => {
    const items = ["a", "b", "c", "d"].map((name) => configMap(name, { a: "x".repeat(MIB - 200) }));
    expect(read({ apiVersion: "v1", kind: "List", items })).toHaveLength(4);
  });
});
