import type { ManagedCluster } from "@/lib/model/resources";

const MISSED_BEATS = 3;

const DEFAULT_HEARTBEAT_SECONDS = 180;

export const SILENT = {
  type: "Ready",
  status: "Unknown",
  reason: "HeartbeatsMissed",
  message: "Its heartbeats have stopped.",
} as const;

/** How long, in milliseconds, a cluster may go without a heartbeat. */
export function patienceWith({ status }: ManagedCluster): number {
  return MISSED_BEATS * (status?.heartbeatFrequencySeconds || DEFAULT_HEARTBEAT_SECONDS) * 1000;
}

/** When a cluster counts as silent, if nothing is heard of it after its last heartbeat. */
export function silentAt(cluster: ManagedCluster): number {
  return (Date.parse(cluster.status?.lastObservedTime ?? "") || 0) + patienceWith(cluster);
}
