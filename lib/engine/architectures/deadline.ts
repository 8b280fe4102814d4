import type { AnyObject } from "@/lib/model/object";

const LONGEST_MARGIN_MS = 2000;

/**
 * When inspection of a gated pod ends, in time for the update that releases it. A pod that is overdue
 * when first `seen`, after a restart or by a clock that is behind, still gets one short try.
 */
export function giveUpAt({ metadata }: AnyObject, seen: number, deadlineMs: number): number {
  const margin = Math.min(deadlineMs / 4, LONGEST_MARGIN_MS);
  const created = Math.min(Date.parse(metadata.creationTimestamp ?? "") || seen, seen);
  return Math.max(created + deadlineMs - margin, seen + margin);
}
