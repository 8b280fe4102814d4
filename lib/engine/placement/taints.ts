import type { Taint, Toleration } from "@/lib/model/kinds/fields";

export function tolerates({ key, operator, value, effect }: Toleration, taint: Taint): boolean {
  if (effect && effect !== taint.effect) return false;
  if (key && key !== taint.key) return false;
  return operator === "Exists" || (Boolean(key) && (value ?? "") === (taint.value ?? ""));
}

export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ""}:${effect}`;
}

export function secondsTolerated(taint: Taint, tolerations: Toleration[]): number {
  const matching = tolerations.filter((toleration) => tolerates(toleration, taint));
  if (matching.length === 0) return 0;
  if (taint.effect !== "NoExecute") return Infinity;
  return Math.min(...matching.map(({ tolerationSeconds = Infinity }) => tolerationSeconds));
}

/** Whether a taint keeps a pod with these tolerations off a node. */
export function keepsOff(taint: Taint, tolerations: Toleration[]): boolean {
  return taint.effect !== "PreferNoSchedule" && !tolerations.some((each) => tolerates(each, taint));
}
