// The expectations here are spelt out, so that a slip in a schema cannot hide in both.
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { namespaces } from "@/lib/model/core-resources";
import { hubKinds } from "@/lib/model/resources";
import { builtInKinds, scopeOf } from "@/lib/model/scope";
import { createNamespace, fleet, uniqueName } from "./support/fleet";

const UUID = "0b6f1c52-7a0e-4d63-9c1b-3e5a8d2f4a01";
const feed = { apiVersion: "apps/v1", kind: "Deployment", name: "web", namespace: "shop" };
const chart = { repo: "https://charts.example", chart: "web", targetNamespace: "shop" };
const override = { feed, overrides: [{ type: "MergePatch", value: "{}" }] };

const SMALLEST = {
  Subscription: { spec: { feeds: [feed], subscribers: [{ clusterAffinity: {} }] } },
  Manifest: { template: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } } },
  HelmChart: { spec: chart },
  HelmRelease: { spec: chart },
  Globalization: { spec: override },
  Localization: { spec: override },
  FeedInventory: { spec: { feeds: [feed] } },
  Base: { spec: { feeds: [feed] } },
  Description: { spec: { deployer: "Generic" } },
  ManagedCluster: { spec: { clusterId: UUID, syncMode: "Push" } },
  Approval: { spec: { revision: "r", decision: "Approved", approver: "admin" } },
};

let namespace;
beforeAll(async () => {
  namespace = await createNamespace(fleet.hub, "api");
});
// Other files must not meet these clusters and Subscriptions.
afterAll(async () => {
  await fleet.hub.delete(namespaces, { name: namespace });
  await vi.waitUntil(async () => !(await fleet.hub.get(namespaces, { name: namespace })));
});

const kindOf = (name) => hubKinds.find(({ kind }) => kind === name);

function objectOf(name) {
  const { apiVersion, kind, namespaced } = kindOf(name);
  const metadata = { name: uniqueName(), ...(namespaced && { namespace }) };
  return { apiVersion, kind, metadata, ...structuredClone(SMALLEST[name]) };
}

function withField(object, path, value) {
  const steps = path.split(/[.[\]]+/).filter(Boolean);
  let at = object;
  steps.slice(0, -1).forEach((step, index) => {
    at = at[step] ??= /^\d+$/.test(steps[index + 1]) ? [{}] : {};
  });
  at[steps.at(-1)] = value;
  return object;
}

/** What the hub would store if the smallest object of a kind had this field. */
async function tryField(name, path, value) {
  const options = { dryRun: true, strict: true };
  const kind = kindOf(name);
  if (!path.startsWith("status")) {
    return fleet.hub.apply(kind, withField(objectOf(name), path, value), options);
  }
  const stored = withField(await fleet.hub.apply(kind, objectOf(name)), path, value);
  return fleet.hub.replace(kind, stored, { ...options, subresource: "status" });
}

async function expectRefused(name, path, value) {
  const error = await tryField(name, path, value).then(
    () => undefined,
    (refusal) => refusal,
  );
  expect(error?.status, `${path} = ${JSON.stringify(value)}`).toBe(422);
  expect(error.message).toContain(path);
}

async function kubectl(...args) {
  const flags = ["--kubeconfig", fleet.kubeconfig, "--cache-dir=", "-n", namespace];
  return (await execa(fleet.programs.kubectl, [...flags, ...args])).stdout;
}

const DYNAMIC = "spec.dividingScheduling.dynamicDividing";
const TYPES = ["Helm", "JSONPatch", "MergePatch", "FieldJSONPatch", "FieldMergePatch"];
const PHASES = "Pending Success Failure Installing Upgrading Uninstalling Superseded Unknown";

test.each([
  ["Subscription", "spec.schedulingStrategy", ["Replication", "Dividing"], "Spread"],
  ["Subscription", "spec.dividingScheduling.type", ["Static", "Dynamic"], "static"],
  ["Subscription", `${DYNAMIC}.strategy`, ["Spread", "Binpack"], "BinPack"],
  ["Subscription", "spec.preemptionPolicy", ["PreemptLowerPriority", "PreemptNever"], "Never"],
  ["Subscription", "spec.clusterTolerations[0].operator", ["Equal", "Exists"], "In"],
  ["Subscription", "spec.clusterTolerations[0].effect", ["NoSchedule", "NoExecute"], "Evict"],
  ...["Globalization", "Localization"].flatMap((kind) => [
    [kind, "spec.overridePolicy", ["ApplyNow", "ApplyLater"], "ApplyNever"],
    [kind, "spec.overrides[0].type", TYPES, "StrategicMergePatch"],
    [kind, "spec.overrides[0].fieldFormat", ["YAML", "JSON"], "TOML"],
  ]),
  ["Description", "spec.deployer", ["Helm", "Generic"], "Kustomize"],
  ["Description", "status.phase", PHASES.split(" "), "Done"],
  ["HelmChart", "status.phase", ["Found", "NotFound"], "Lost"],
  ["ManagedCluster", "spec.syncMode", ["Push", "Pull", "Dual"], "Both"],
  ["Approval", "spec.decision", ["Approved", "Rejected"], "Maybe"],
])("%s %s takes only %j", async (kind, path, allowed, refused) => {
  for (const value of allowed) await tryField(kind, path, value);
  await expectRefused(kind, path, refused);
});

const INT32 = 2 ** 31 - 1;

test.each([
  ["Subscription", "spec.subscribers[0].weight", [0, INT32], [-1, INT32 + 1, 1.5]],
  ["Subscription", "spec.subscribers[0].subGroupStrategy.minClusters", [0, 9], [-1]],
  ["Subscription", "spec.priority", [-INT32, INT32], [INT32 + 1, -INT32 - 2]],
  ["Subscription", "status.specHash", [2 ** 40], [0.5]],
  ["Globalization", "spec.priority", [0, 1000], [-1, 1001]],
  ["Localization", "spec.priority", [0, 1000], [-1, 1001]],
  ["HelmChart", "spec.repo", ["oci://r.example/a", "http://h:8080/c"], ["ftp://h", "h.example"]],
  ["HelmRelease", "spec.repo", ["https://h.example/a%20b"], ["https://h.example/a b"]],
  ["HelmRelease", "spec.overrides", ["e30="], ["{}"]],
  ["ManagedCluster", "spec.clusterId", [UUID.toUpperCase()], ["member-1"]],
  ["ManagedCluster", "spec.clusterInitBaseName", ["a".repeat(512)], ["a".repeat(513)]],
])("%s %s keeps to its range or pattern", async (kind, path, allowed, refused) => {
  for (const value of allowed) await tryField(kind, path, value);
  for (const value of refused) await expectRefused(kind, path, value);
});

test("a cluster's name and ID in an aggregated status are checked", async () => {
  const path = "status.aggregatedStatuses";
  const entry = (detail) => [{ ...feed, feedStatusDetails: [detail] }];
  await tryField("Subscription", path, entry({ clusterId: UUID, clusterName: "a".repeat(30) }));
  await expectRefused("Subscription", path, entry({ clusterName: "a".repeat(31) }));
  await expectRefused("Subscription", path, entry({ clusterName: "___" }));
  await expectRefused("Subscription", path, entry({ clusterId: "12" }));
});

test.each([
  [
    "Subscription",
    ["spec", "spec.feeds", "spec.subscribers", "spec.subscribers[0].clusterAffinity"],
  ],
  ["Subscription", ["spec.feeds[0].apiVersion", "spec.feeds[0].kind", "spec.feeds[0].name"]],
  ["Manifest", ["template"]],
  ["HelmChart", ["spec", "spec.repo", "spec.chart", "spec.targetNamespace"]],
  ["HelmRelease", ["spec", "spec.repo", "spec.chart", "spec.targetNamespace"]],
  ["Globalization", ["spec", "spec.overrides[0].type", "spec.overrides[0].value"]],
  ["Localization", ["spec", "spec.overrides[0].type", "spec.overrides[0].value"]],
  ["FeedInventory", ["spec", "spec.feeds"]],
  ["Base", ["spec", "spec.feeds"]],
  ["Description", ["spec", "spec.deployer"]],
  ["ManagedCluster", ["spec.clusterId", "spec.syncMode"]],
])("%s requires %j", async (kind, paths) => {
  for (const path of paths) await expectRefused(kind, path, undefined);
});

describe("defaults", () => {
  test("of a Subscription", async () => {
    const { spec } = await tryField("Subscription", DYNAMIC, {});
    expect(spec).toEqual({
      ...SMALLEST.Subscription.spec,
      schedulerName: "default",
      schedulingStrategy: "Replication",
      preemptionPolicy: "PreemptLowerPriority",
      dividingScheduling: { type: "Static", dynamicDividing: { strategy: "Spread" } },
    });
  });

  test.each(["Globalization", "Localization"])("of a %s, where priority 0 stays", async (kind) => {
    const { spec } = await tryField(kind, "spec", {});
    expect(spec).toEqual({ overridePolicy: "ApplyLater", priority: 500 });
    expect((await tryField(kind, "spec.priority", 0)).spec.priority).toBe(0);
  });

  test.each(["HelmChart", "HelmRelease"])("of a %s", async (kind) => {
    const { spec } = await tryField(kind, "spec", chart);
    expect(spec).toEqual({ ...chart, createNamespace: true, timeoutSeconds: 300 });
  });
});

test("a Manifest keeps every field of its template, and other kinds take no unknown one", async () => {
  const template = { ...SMALLEST.Manifest.template, anything: { nested: [1, { at: "all" }] } };
  expect((await tryField("Manifest", "template", template)).template).toEqual(template);
  await expect(tryField("Localization", "spec.clusterAffinity", {})).rejects.toThrow(
    /clusterAffinity/,
  );
});

test("a cluster's initial Base cannot be changed", async () => {
  const cluster = withField(objectOf("ManagedCluster"), "spec.clusterInitBaseName", "one");
  await fleet.hub.apply(kindOf("ManagedCluster"), cluster);
  withField(cluster, "spec.clusterInitBaseName", "two");
  await expect(fleet.hub.apply(kindOf("ManagedCluster"), cluster)).rejects.toThrow(
    /cannot be changed/,
  );
});

test("each kind is served with its scope, short names, category and status", async () => {
  const paths = ["/apis/apps.clusternet.io/v1alpha1", "/apis/clusters.clusternet.io/v1beta1"];
  const lists = await Promise.all(paths.map((path) => fleet.hub.json({ path })));
  const all = lists.flatMap(({ resources }) => resources);
  const kinds = all.filter(({ name }) => !name.includes("/"));
  const facts = kinds.map(({ name, namespaced, shortNames = [] }) => {
    const status = all.some((other) => other.name === `${name}/status`);
    return [name, !namespaced && "cluster", status && "status", ...shortNames]
      .filter(Boolean)
      .join(" ");
  });
  expect(facts.sort()).toEqual([
    "bases",
    "descriptions status desc",
    "feedinventories finv",
    "globalizations cluster glob global",
    "helmcharts status chart charts",
    "helmreleases status hr",
    "localizations loc local",
    "managedclusters status mcls",
    "manifests",
    "subscriptions status sub subs",
  ]);
  for (const { categories } of kinds) expect(categories).toEqual(["clusternet"]);
});

test.each([
  ["Subscription", "subs", "NAME STRATEGY HEALTH CLUSTERS DELIVERED AGE", "Replication"],
  [
    "Localization",
    "loc",
    "NAME FEED KIND FEED POLICY PRIORITY AGE",
    "Deployment web ApplyLater 500",
  ],
  ["HelmChart", "chart", "NAME CHART VERSION STATUS AGE", "web"],
  ["ManagedCluster", "mcls", "NAME CLUSTER ID SYNC MODE KUBERNETES READY LAST CONTACT AGE", "Push"],
  ["Description", "desc", "NAME SUBSCRIPTION DEPLOYER STATUS AGE", "shop/web Generic"],
])("kubectl lists a %s as %s, with its columns", async (kind, short, headings, cells) => {
  const object = objectOf(kind);
  object.metadata.annotations = { "berth.dev/subscription": "shop/web" };
  await fleet.hub.apply(kindOf(kind), object);
  const [first, second] = (await kubectl("get", short, object.metadata.name)).split("\n");
  expect(first.replace(/ +/g, " ")).toBe(headings);
  expect(second.replace(/ +/g, " ")).toContain(cells);
});

test("kubectl finds Berth's own kinds by category, and explains fields", async () => {
  expect(await kubectl("get", "berth", "-o", "name")).toContain("hub.berth.dev/hub");
  expect(await kubectl("explain", "glob.spec.priority")).toContain("Higher applies later");
});

test("the table of built-in scopes agrees with a real server", async () => {
  const [member] = fleet.members;
  const { groups } = await member.json({ path: "/apis" });
  const builtIn = groups.filter(({ name }) => name.endsWith(".k8s.io") || !name.includes("."));
  const versions = ["v1", ...builtIn.map(({ preferredVersion }) => preferredVersion.groupVersion)];
  let compared = 0;
  for (const version of versions) {
    const path = version === "v1" ? "/api/v1" : `/apis/${version}`;
    for (const { name, kind, namespaced, verbs } of (await member.json({ path })).resources) {
      if (name.includes("/") || !verbs.includes("list")) continue;
      expect(scopeOf(version, kind), kind).toBe(namespaced ? "Namespaced" : "Cluster");
      compared++;
    }
  }
  // The rest of the table is kinds that are behind feature gates.
  expect(compared).toBeGreaterThan(builtInKinds.length - 12);
});
