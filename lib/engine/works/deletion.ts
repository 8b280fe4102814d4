import type { ManifestWork, WorkStatus } from "@/lib/model/resources";
import { withCondition } from "../conditions";
import { progressing, type State } from "../delivery/health";
import { type Finding, finding } from "./status";

/** Set by the hub: the work is being deleted, and its objects are meant to go with it. */
export const DELETING = finding("Deleting", "True", "WorkDeleting", "Waiting for the cluster.");

export function hasCondition({ metadata, status }: ManifestWork, type: string): boolean {
  return (status?.conditions ?? []).some(
    (each) =>
      each.type === type &&
      each.status === "True" &&
      each.observedGeneration === metadata.generation,
  );
}

export function withFinding(work: ManifestWork, found: Finding, now: number): WorkStatus {
  const next = { ...found, observedGeneration: work.metadata.generation };
  return { ...work.status, conditions: withCondition(work.status?.conditions, next, now) };
}

/** A deleted work's status. `Removed` tells the hub that the member has let go of everything. */
export function endingStatusOf(work: ManifestWork, pruning: State, now: number): WorkStatus {
  if (pruning.health === "Ready")
    return withFinding(work, finding("Removed", "True", "WorkRemoved"), now);
  return withFinding(work, finding("Deleting", "True", "WorkDeleting", pruning.message), now);
}

/*
 * An object may be on its way from a work to a Subscription, which only the hub can see. So an agent
 * asks, by this condition, before it removes the manifests that an edit has dropped.
 */
export const AWAITING_HUB = progressing("Waiting for the hub to confirm the removal.");
export const PRUNING = finding("Pruning", "True", "Confirmed");

/** A question about an earlier spec is void: this one may drop more. */
export function asksToPrune({ metadata, status }: ManifestWork): boolean {
  return (status?.conditions ?? []).some(
    ({ type, status, observedGeneration }) =>
      type === "Pruning" && status === "Unknown" && observedGeneration === metadata.generation,
  );
}

/** The status with the question, with the hub's answer, or with neither once the removal is over. */
export function withPruning(work: ManifestWork, pruning: State, now: number): WorkStatus {
  // A question that is open stays as it is, since the hub may have said in it why it waits.
  if (pruning === AWAITING_HUB && !asksToPrune(work))
    return withFinding(work, finding("Pruning", "Unknown", "Asked"), now);
  const conditions = work.status?.conditions?.filter(
    ({ type }) => type !== "Pruning" || pruning.health !== "Ready",
  );
  return { ...work.status, conditions };
}
