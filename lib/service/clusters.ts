import type * as contract from "@/lib/contract/clusters";
import type { Health, Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type { Shading } from "@/lib/contract/fleet-map";
import { severity } from "@/lib/engine/delivery/health";
import { isVacating } from "@/lib/engine/membership";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { unsupportedOn } from "@/lib/engine/support";
import { memoized, sum } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, REGION } from "@/lib/model/labels";
import { maintenanceOf } from "@/lib/model/maintenance";
import { ARCHITECTURE_LABEL } from "@/lib/model/multiarch";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { hasSimulatedAgent, troubleOn } from "@/lib/model/rehearsal";
import type { InventoryNode, ManagedCluster, Subscription } from "@/lib/model/resources";
import { capacityAt, capacityOf, shareOf } from "./capacity";
import { failoverOf } from "./cluster-entries";
import type { Context } from "./context";
import { visibleState } from "./hub-view";
import { departureOf } from "./leave";
import { BY_METADATA, labelText, pageOf, select } from "./lists";
import { clusterAt, named } from "./lookups";
import { problemView } from "./problem-views";
import { shaderOf } from "./shades";
import { hasDrift, imagesOn, judge, replicasOn } from "./standings";

const ZONE = "topology.kubernetes.io/zone";

function regionOf({ metadata: { labels } }: ManagedCluster): string | undefined {
  return labels?.[REGION] ?? labels?.region;
}

function subscriptionsOn(state: HubState, cluster: ManagedCluster): string[] {
  const parts = state.descriptions.by("cluster", keyOf(cluster.metadata));
  return [
    ...new Set(parts.flatMap((description) => readPart(description)?.subscription ?? [])),
  ].sort();
}

export function clustersWith(
  state: HubState,
  filters: Shading & { health?: Health },
): ManagedCluster[] {
  const { health, shade } = filters;
  const shadeOf = shade ? shaderOf(state, filters) : undefined;
  return state.clusters
    .all()
    .filter(
      (each) =>
        (!health || clusterOf(each).health === health) && (!shadeOf || shadeOf(each) === shade),
    );
}

export function listClusters(
  { fleet }: Context,
  query: InputOf<typeof contract.listClusters>,
): OutputOf<typeof contract.listClusters> {
  const state = visibleState(fleet);
  const firstKey = {
    health: (cluster: ManagedCluster) => -severity(clusterOf(cluster).health),
    name: () => 0,
    region: (cluster: ManagedCluster) => regionOf(cluster) ?? "",
    apps: (cluster: ManagedCluster) => subscriptionsOn(state, cluster).length,
    cpu: (cluster: ManagedCluster) => -shareOf(capacityAt(state, cluster)?.cpu),
    memory: (cluster: ManagedCluster) => -shareOf(capacityAt(state, cluster)?.memory),
  }[query.sort];
  const selected = select(clustersWith(state, query), query, {
    ...BY_METADATA,
    order: (each) => [firstKey(each), each.metadata.name, keyOf(each.metadata)],
  });
  return pageOf(selected, query, (cluster) => clusterRow(state, cluster));
}

export function clusterRow(state: HubState, stored: ManagedCluster): contract.ClusterRow {
  const { key, health, message, labels, taints } = clusterOf(stored);
  const { nodeStatistics, lastObservedTime, k8sVersion } = stored.status ?? {};
  const inventory = state.inventories.get(key)?.spec;
  return {
    ...named(stored),
    health,
    message,
    lastContact: lastObservedTime,
    region: regionOf(stored),
    labels,
    taints,
    syncMode: stored.spec.syncMode,
    leaving: isVacating(stored),
    maintenance: maintenanceOf(stored),
    failover: failoverOf(stored),
    version: k8sVersion,
    architectures: [
      ...new Set(inventory?.nodes.flatMap((node) => node.labels?.[ARCHITECTURE_LABEL] ?? [])),
    ].sort(),
    nodes: nodeStatistics && {
      ready: nodeStatistics.readyNodes ?? 0,
      total: sum(Object.values(nodeStatistics)),
    },
    capacity: capacityAt(state, stored),
    apps: subscriptionsOn(state, stored).length,
    paused: isPaused(stored),
  };
}

export function getCluster({ fleet }: Context, name: Named): contract.ClusterDetail {
  const state = visibleState(fleet);
  const cluster = clusterAt(state, name);
  const simulated = Boolean(cluster.metadata.annotations?.[ANNOTATION.simulated]);
  return {
    ...clusterRow(state, cluster),
    clusterId: cluster.spec.clusterId,
    server: cluster.status?.apiserverURL,
    simulated,
    simulatedAgent: hasSimulatedAgent(cluster),
    trouble: simulated ? troubleOn(cluster) : undefined,
    created: cluster.metadata.creationTimestamp,
    departure: departureOf(state, cluster),
    unmanaged: state.inventories.get(keyOf(cluster.metadata))?.spec.unmanaged ?? [],
    problems: unsupportedOn(cluster).map(problemView),
  };
}

const HEALTH_OF_NODE = { True: "Ready", False: "Failed", Unknown: "Unknown" } as const;

type NodeSort = NonNullable<InputOf<typeof contract.listNodes>["sort"]>;

function nodeKeys(row: contract.NodeRow): Record<NodeSort, string | number> {
  const { name, health, architecture = "", zone = "", capacity } = row;
  const [cpu, memory, pods] = [
    -shareOf(capacity.cpu),
    -shareOf(capacity.memory),
    -shareOf(capacity.pods),
  ];
  return { name, health: -severity(health), architecture, zone, cpu, memory, pods };
}

export function listNodes(
  { fleet }: Context,
  input: InputOf<typeof contract.listNodes>,
): OutputOf<typeof contract.listNodes> {
  const state = visibleState(fleet);
  const { key, health } = clusterOf(clusterAt(state, input));
  const rowFor = ({
    name,
    ready,
    unschedulable,
    labels,
    taints,
    allocatable,
    requested,
  }: InventoryNode): contract.NodeRow => ({
    name,
    health: health === "Ready" ? HEALTH_OF_NODE[ready] : "Unknown",
    cordoned: unschedulable ?? false,
    architecture: labels?.[ARCHITECTURE_LABEL],
    zone: labels?.[ZONE],
    taints: taints ?? [],
    capacity: capacityOf(allocatable, requested),
  });
  const rows = (state.inventories.get(key)?.spec.nodes ?? []).map((node) => ({
    row: rowFor(node),
    labels: node.labels,
  }));
  const selected = select(rows, input, {
    text: ({ row, labels }) => `${row.name} ${row.health} ${labelText(labels)}`,
    labels: ({ labels }) => labels,
    order: ({ row }) => [nodeKeys(row)[input.sort ?? "name"], row.name],
  });
  return pageOf(selected, input, ({ row }) => row);
}

export function listPlacements(
  { fleet }: Context,
  input: InputOf<typeof contract.listPlacements>,
): OutputOf<typeof contract.listPlacements> {
  const state = visibleState(fleet);
  const subscriptions = subscriptionsOn(state, clusterAt(state, input)).flatMap(
    (key) => state.subscriptions.get(key) ?? [],
  );
  const standingOf = memoized((subscription: Subscription) => ({
    here: judge(state, subscription).standing.clusters.find(
      ({ cluster }) => cluster.key === keyOf(input),
    ),
  }));
  const selected = select(subscriptions, input, {
    ...BY_METADATA,
    order: (each) => [
      input.sort === "health" ? -severity(standingOf(each).here?.health ?? "Unknown") : 0,
    ],
  });
  return pageOf(selected, input, (subscription): contract.PlacementRow => {
    const { here } = standingOf(subscription);
    return {
      ...named(subscription),
      health: here?.health ?? "Unknown",
      message: here?.message ?? "The Subscription is held, and no longer tracks this cluster.",
      paused: isPaused(subscription),
      drifted: here !== undefined && hasDrift(here),
      objects: here?.delivery?.objects.size ?? 0,
      replicas: here && replicasOn([here]),
      images: here ? imagesOn(here) : [],
    };
  });
}
