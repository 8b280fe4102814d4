import type { Drift } from "./kinds/fields";

/** Whether the live object still differs from what was delivered. */
export function isDrifted(status: { drift?: Drift[] } | undefined): boolean {
  return status?.drift?.some(({ repaired }) => !repaired) ?? false;
}

/** Such as `kubectl-edit changed spec.replicas`. */
export function driftText({ deleted, fields = [], manager }: Drift): string {
  if (deleted) return "It was deleted";
  return `${manager ?? "Someone"} changed ${fields.join(", ") || "it"}`;
}

/** What is not repaired, as a sentence. Empty if nothing is. */
export function lastingDrift(status: { drift?: Drift[] } | undefined): string {
  const lasting = status?.drift?.filter(({ repaired }) => !repaired) ?? [];
  return lasting.map((each) => `${driftText(each)}.`).join(" ");
}
