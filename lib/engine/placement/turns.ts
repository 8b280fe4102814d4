import { compareText, keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import { strategyOf } from "../support";

export function goesByRoom({ spec }: Subscription): boolean {
  return strategyOf(spec) === "Dynamic";
}

/**
 * The order in which Subscriptions that change together are placed. Among equal priorities, those
 * that take their replicas whatever the room come first, so that the others can allow for them.
 */
export function inTurn(a: Subscription, b: Subscription): number {
  return (
    (b.spec.priority ?? 0) - (a.spec.priority ?? 0) ||
    Number(goesByRoom(a)) - Number(goesByRoom(b)) ||
    compareText(keyOf(a.metadata), keyOf(b.metadata))
  );
}
