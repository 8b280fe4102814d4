import type { Capacity, Usage } from "@/lib/contract/clusters";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { quantityAsNumber } from "@/lib/model/quantity";
import type { ManagedCluster } from "@/lib/model/resources";

export function capacityOf(
  allocatable: Record<string, unknown>,
  requested?: Record<string, unknown>,
): Capacity {
  const usage = (resource: string): Usage => ({
    allocatable: quantityAsNumber(allocatable[resource]),
    requested: requested && quantityAsNumber(requested[resource]),
  });
  return { cpu: usage("cpu"), memory: usage("memory"), pods: usage("pods") };
}

/** Undefined until the cluster has reported. */
export function capacityAt(state: HubState, cluster: ManagedCluster): Capacity | undefined {
  const { metadata, status } = cluster;
  const requested = state.inventories.get(keyOf(metadata))?.spec.requested;
  return status?.allocatable && capacityOf(status.allocatable, requested);
}

/** How full it is, from 0 to 1, or -1 while that is unknown. What has no room at all is full. */
export function shareOf(usage: Usage | undefined): number {
  if (usage?.requested === undefined) return -1;
  return usage.allocatable > 0 ? usage.requested / usage.allocatable : 1;
}
