import { randomUUID } from "node:crypto";
import type { HubWrite } from "@/lib/engine/intent/writes";
import { goesByRoom, inTurn } from "@/lib/engine/placement/turns";
import { isKubeError } from "@/lib/kube/errors";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { type Subscription, subscriptions } from "@/lib/model/resources";
import pLimit from "p-limit";
import type { Context } from "./context";

const PARALLEL_WRITES = 16;

/**
 * Makes several writes look like one to the controllers, by holding the Subscriptions that they
 * affect. `write` must put the annotations that it is given on each Subscription that it stores.
 */
export async function whileHeld(
  context: Context,
  affected: Subscription[],
  writes: HubWrite[],
  write: (hold: Record<string, string>) => Promise<void>,
): Promise<void> {
  if (writes.length < 2) return write({});
  // The number is how many seconds the controller waits, should this process die.
  const value = `${30 + Math.ceil((writes.length + affected.length) / 20)}s ${randomUUID()}`;
  const held = affected.filter(({ metadata }) => !metadata.deletionTimestamp).sort(inTurn);
  const existing = held.filter(({ metadata }) =>
    context.fleet.state.subscriptions.get(keyOf(metadata)),
  );
  const limit = pLimit(PARALLEL_WRITES);
  try {
    await limit.map(existing, (subscription) => annotate(context, subscription, value));
    await write({ [ANNOTATION.applying]: value });
  } finally {
    // Those that go by free room are let go one by one, in the order in which the preview placed them.
    const lifting: Promise<void>[] = [];
    for (const subscription of held) {
      if (goesByRoom(subscription)) await Promise.allSettled(lifting.splice(0));
      lifting.push(limit(() => annotate(context, subscription, null)));
      if (goesByRoom(subscription)) await Promise.allSettled(lifting.splice(0));
    }
    await Promise.allSettled(lifting);
  }
}

/** Someone may write a feed without being allowed to touch every Subscription that uses it. */
async function annotate(
  { fleet, caller }: Context,
  { metadata }: Subscription,
  value: string | null,
): Promise<void> {
  try {
    const patch = { metadata: { annotations: { [ANNOTATION.applying]: value } } };
    fleet.state.subscriptions.observe(await caller.hub.mergePatch(subscriptions, metadata, patch));
  } catch (error) {
    if (!isKubeError(error, 403, 404)) throw error;
  }
}
