import type { ManifestWork, WorkStatus } from "@/lib/model/resources";
import { withCondition } from "../conditions";
import type { State } from "../delivery/health";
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
