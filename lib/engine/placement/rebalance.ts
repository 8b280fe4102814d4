import { ANNOTATION } from "@/lib/model/labels";
import { type KubeObject, withAnnotations } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";

/*
 * A rebalance is asked for by raising a number in an annotation, and answered in the status. Since
 * only a higher number counts, applying an old copy of the Subscription moves nothing.
 */

export function rebalanceAskedOf({ metadata }: KubeObject): number {
  const text = metadata.annotations?.[ANNOTATION.rebalance] ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : 0;
}

export function wantsRebalance(subscription: Subscription): boolean {
  return rebalanceAskedOf(subscription) > (subscription.status?.rebalanced ?? 0);
}

/** `written` is the Subscription as its user wrote it. */
export function askingForRebalance<T extends KubeObject>(written: T, stored: Subscription): T {
  const next = Math.max(rebalanceAskedOf(stored), stored.status?.rebalanced ?? 0) + 1;
  return withAnnotations(written, { [ANNOTATION.rebalance]: `${next}` });
}
