import type { HubState } from "@/lib/model/hub-state";
import { compareText, keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import type { ProblemCode } from "../problem";
import { isOwnScheduler, strategyOf } from "../support";

export function goesByRoom({ spec }: Subscription): boolean {
  return strategyOf(spec) === "Dynamic";
}

/** Berth itself divides it by free room. */
export function isRebalanceable(subscription: Subscription): boolean {
  return goesByRoom(subscription) && isOwnScheduler(subscription.spec);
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

const SHORT_OF_ROOM: ProblemCode[] = ["Unplaced", "TooFewClusters", "SearchGaveUp"];

/** The Subscriptions that new room may help. */
export function shortOfRoom({ subscriptions }: HubState): Subscription[] {
  return SHORT_OF_ROOM.flatMap((reason) => subscriptions.by("reason", reason)).sort(inTurn);
}
