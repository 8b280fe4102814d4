import type { Drift } from "./kinds/fields";

/** Whether the live object still differs from what was delivered. */
export function isDrifted(status: { drift?: Drift[] } | undefined): boolean {
  return status?.drift?.some(({ repaired }) => !repaired) ?? false;
}
