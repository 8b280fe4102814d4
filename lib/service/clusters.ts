import type * as contract from "@/lib/contract/clusters";
import type { Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import { severity } from "@/lib/engine/delivery/health";
import { isVacating } from "@/lib/engine/membership";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { unsupportedOn } from "@/lib/engine/support";
import { readPart } from "@/lib/model/description";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, REGION } from "@/lib/model/labels";
import { maintenanceOf } from "@/lib/model/maintenance";
import { ARCHITECTURE_LABEL } from "@/lib/model/multiarch";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { quantityAsNumber } from "@/lib/model/quantity";
import { hasSimulatedAgent, troubleOn } from "@/lib/model/rehearsal";
import type { InventoryNode, ManagedCluster } from "@/lib/model/resources";
import { sum } from "@/lib/model/collections";
import type { Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { departureOf } from "./leave";
import { labelText, pageOf, select } from "./lists";
import { failoverOf } from "./maintenance";
import { hasDrift, imagesOn, judge, named, problemView, replicasOn } from "./standings";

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
  }[query.sort];
  const all = state.clusters
    .all()
    .filter((each) => !query.health || clusterOf(each).health === query.health);
  const selected = select(all, query, {
    text: ({ metadata }) => `${keyOf(metadata)} ${labelText(metadata.labels)}`,
    order: (each) => [firstKey(each), each.metadata.name, keyOf(each.metadata)],
  });
  return pageOf(selected, query, (cluster) => clusterRow(state, cluster));
}

function capacityOf(
  allocatable: Record<string, unknown>,
  requested?: Record<string, unknown>,
): contract.Capacity {
  const usage = (resource: string): contract.Usage => ({
    allocatable: quantityAsNumber(allocatable[resource]),
    requested: requested && quantityAsNumber(requested[resource]),
  });
  return { cpu: usage("cpu"), memory: usage("memory"), pods: usage("pods") };
}

export function clusterRow(state: HubState, stored: ManagedCluster): contract.ClusterRow {
  const { key, health, message, labels, taints } = clusterOf(stored);
  const { nodeStatistics, allocatable, lastObservedTime, k8sVersion } = stored.status ?? {};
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
    capacity: allocatable && capacityOf(allocatable, inventory?.requested),
    apps: subscriptionsOn(state, stored).length,
    paused: isPaused(stored),
  };
}

function clusterAt(state: HubState, name: Named): ManagedCluster {
  return found(state.clusters.get(keyOf(name)), `Cluster ${keyOf(name)}`);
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
  return pageOf(state.inventories.get(key)?.spec.nodes ?? [], input, rowFor);
}

export function listPlacements(
  { fleet }: Context,
  input: InputOf<typeof contract.listPlacements>,
): OutputOf<typeof contract.listPlacements> {
  const state = visibleState(fleet);
  const subscriptions = subscriptionsOn(state, clusterAt(state, input)).flatMap(
    (key) => state.subscriptions.get(key) ?? [],
  );
  return pageOf(subscriptions, input, (subscription): contract.PlacementRow => {
    const here = judge(state, subscription).standing.clusters.find(
      ({ cluster }) => cluster.key === keyOf(input),
    );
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
