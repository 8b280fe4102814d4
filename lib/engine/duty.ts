import type { ManagedCluster } from "@/lib/model/resources";
import { patienceWith } from "./heartbeats";

/** Where an agent runs: inside `berth serve`, or beside the member as `berth agent`. */
export type Side = "Push" | "Pull";

/*
 * One side at a time delivers to a member. Heartbeats are its lease: `status.appPusher` says whose
 * they are, and each is written only over the version that its writer saw. A side that has lost its
 * turn clears the field. One that cannot, stops by itself before the other gives up waiting for it.
 */

export function holderOf({ status }: ManagedCluster): Side | undefined {
  if (status?.appPusher === undefined) return undefined;
  return status.appPusher ? "Push" : "Pull";
}

export function isAllowed({ spec }: ManagedCluster, side: Side): boolean {
  return spec.syncMode === side || spec.syncMode === "Dual";
}

/** How long `side` must still wait for the other, whose latest heartbeat it saw at `heardAt`. */
export function waitForTurn(
  cluster: ManagedCluster,
  side: Side,
  heardAt: number,
  now: number,
): number {
  if ((holderOf(cluster) ?? side) === side) return 0;
  return Math.max(0, heardAt + patienceWith(cluster) - now);
}

/** The rest of the other side's patience is for writes that are under way. */
const TERM = 5 / 6;

/** When a side must stop writing, unless it sends another heartbeat. */
export function endOfTerm(cluster: ManagedCluster, beatAt: number): number {
  return beatAt + patienceWith(cluster) * TERM;
}

/** Whether `side`, whose latest heartbeat was sent at `beatAt`, may write to the member. */
export function isOnDuty(
  cluster: ManagedCluster,
  side: Side,
  beatAt: number,
  now: number,
): boolean {
  return isAllowed(cluster, side) && holderOf(cluster) === side && now < endOfTerm(cluster, beatAt);
}
