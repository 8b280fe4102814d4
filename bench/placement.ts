import { findFeeds } from "@/lib/engine/feeds";
import { placeFeeds } from "@/lib/engine/plan";
import { Renderer } from "@/lib/engine/render";
import { sum } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import { type HubState, perTable } from "@/lib/model/hub-state";
import { APPS, CLUSTERS } from "@/lib/model/kinds/define";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { keyOf, type KubeObject } from "@/lib/model/object";
import { type ManagedCluster, type Subscription, subscriptionSpec } from "@/lib/model/resources";
import { Store } from "@/lib/model/table";
import { median, rounded } from "./figures";

const SIZES = [100, 1000, 10_000];
const ROUNDS = 31;
const ROUND_MS = 60;

const half = { env: "prod" };
const STRATEGIES = {
  Replication: { subscribers: [{ clusterAffinity: { matchLabels: half } }] },
  Static: {
    schedulingStrategy: "Dividing",
    subscribers: [1, 2, 3].map((weight) => ({
      clusterAffinity: { matchLabels: { ...half, tier: `t${weight}` } },
      weight,
    })),
  },
  Dynamic: {
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Dynamic" },
    subscribers: [{ clusterAffinity: { matchLabels: half } }],
  },
};

/** Three labels and a size of 100 to 499 CPUs. Half of the clusters match. */
function clusterAt(index: number): ManagedCluster {
  const name = `cluster-${index}`;
  const cpu = 100 + ((index * 37) % 400);
  const labels = {
    env: index % 2 === 0 ? "prod" : "test",
    tier: `t${1 + (index % 3)}`,
    region: `r${index % 10}`,
  };
  return {
    apiVersion: CLUSTERS,
    kind: "ManagedCluster",
    metadata: { namespace: name, name, labels },
    spec: { clusterId: name, syncMode: "Push" },
    status: {
      conditions: [
        { type: "Ready", status: "True", reason: "Ready", message: "", lastTransitionTime: "" },
      ],
      allocatable: { cpu: `${cpu}`, memory: `${cpu * 4}Gi`, pods: `${cpu * 110}` },
    },
  };
}

/** A function that makes one first placement, from the hub's tables to the counts and every reason. */
function decisionFor(clusters: number, strategy: object, replicas: number): () => void {
  const tables = perTable<Record<keyof HubState, Store<KubeObject, string>>>(
    ({ indexes }) => new Store(indexes),
  );
  const state = tables as unknown as HubState;
  // Parsed from text, like everything in the hub's caches.
  for (let index = 0; index < clusters; index++)
    tables.clusters.put(JSON.parse(JSON.stringify(clusterAt(index))) as ManagedCluster);

  const containers = [{ name: "web", resources: { requests: { cpu: "100m", memory: "128Mi" } } }];
  const metadata = { namespace: "shop", name: "web" };
  const template = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { replicas, template: { spec: { containers } } },
  };
  const manifest = {
    apiVersion: APPS,
    kind: "Manifest",
    metadata: { namespace: RESERVED_NAMESPACE, name: "web" },
    template,
  };
  tables.manifests.put(manifest);
  const spec = subscriptionSpec.parse({ feeds: [feedOf(template)], ...strategy });
  const subscription: Subscription = { apiVersion: APPS, kind: "Subscription", metadata, spec };

  const decide = (): ReturnType<typeof placeFeeds> => {
    const renderers = findFeeds(state, subscription).found.map(
      (feed) => new Renderer(state, keyOf(metadata), feed, new Map()),
    );
    return placeFeeds(state, subscription, renderers, new Map());
  };
  const { bound, excluded } = decide();
  const placed = sum(bound.map((entry) => sum(entry.replicas.values())));
  const expected = spec.schedulingStrategy === "Dividing" ? replicas : 0;
  if (bound.length !== clusters / 2 || excluded.length !== clusters / 2 || placed !== expected)
    throw new Error("The placement is wrong.");
  return decide;
}

/** Rounds of the decisions take turns, so that a change in the machine's load hits them all alike. */
function meanTimes(decisions: (() => void)[]): number[][] {
  const samples = decisions.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    decisions.forEach((decide, index) => {
      // The first decision after another fleet's turn reloads the CPU's caches. That would weigh
      // ten times as much on a round of few large decisions as on one of many small ones.
      decide();
      const start = performance.now();
      let count = 0;
      for (; count < 10 || performance.now() - start < ROUND_MS; count++) decide();
      samples[index]?.push((performance.now() - start) / count);
    });
  }
  return samples;
}

/** Each round gives a ratio of its own, since the machine's speed shifts from one second to the next. */
function ratioOf(times: number[], baseline: number[]): number {
  return median(times.map((time, round) => time / (baseline[round] ?? NaN)));
}

export function benchPlacement(): void {
  const rows = Object.entries(STRATEGIES).map(([name, strategy]) => {
    const decisions = [
      ...SIZES.map((size) => decisionFor(size, strategy, 1000)),
      decisionFor(1000, strategy, 1_000_000),
    ];
    const [small = [], medium = [], large = [], million = []] = meanTimes(decisions);
    const figures = {
      "100, ms": median(small),
      "1,000, ms": median(medium),
      "10,000, ms": median(large),
      "1,000 ÷ 100": ratioOf(medium, small),
      "10,000 ÷ 1,000": ratioOf(large, medium),
      "a million replicas ÷ a thousand": ratioOf(million, medium),
    };
    return [
      name,
      Object.fromEntries(
        Object.entries(figures).map(([label, figure]) => [label, rounded(figure)]),
      ),
    ];
  });
  console.table(Object.fromEntries(rows));
}
