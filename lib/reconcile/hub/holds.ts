import type { Caches } from "@/lib/fleet/fleet";
import { patchMetadata } from "@/lib/kube/cached-writes";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";

const LONGEST_HOLD_SECONDS = 3600;

function holdOf(subscription: Subscription | undefined): string | undefined {
  return subscription?.metadata.deletionTimestamp
    ? undefined
    : subscription?.metadata.annotations?.[ANNOTATION.applying];
}

/**
 * Kubernetes writes one object at a time. While Berth writes several, it holds the Subscriptions
 * that they affect, so that no mixture of old and new, which no preview showed, is ever delivered.
 */
export class Holds {
  /** When each hold was first seen, on this process's clock: the writer's may differ. */
  private readonly seen = new Map<string, number>();

  constructor(private readonly state: Caches) {
    state.subscriptions.onChange((now, before) => {
      if (!now && before) this.seen.delete(keyOf(before.metadata));
      if (now && holdOf(now) && holdOf(now) !== holdOf(before))
        this.seen.set(keyOf(now.metadata), Date.now());
    });
  }

  isHeld(key: string): boolean {
    return holdOf(this.state.subscriptions.get(key)) !== undefined;
  }

  /** Milliseconds until a hold is given up, which happens if its writer has died. It is lifted then. */
  async remaining(subscription: Subscription): Promise<number> {
    const key = keyOf(subscription.metadata);
    const since = this.seen.get(key) ?? Date.now();
    this.seen.set(key, since);
    const seconds = Math.min(parseInt(holdOf(subscription) ?? "") || 0, LONGEST_HOLD_SECONDS);
    const left = since + seconds * 1000 - Date.now();
    if (left <= 0)
      await patchMetadata(this.state.subscriptions, subscription, {
        annotations: { [ANNOTATION.applying]: null },
      });
    return Math.max(0, left);
  }

  /** Runs `catchUp` once after each hold, since the watches may still lag behind what was written in it. */
  async lifted(key: string, catchUp: () => Promise<void>): Promise<void> {
    const since = this.seen.get(key);
    if (since === undefined) return;
    await catchUp();
    if (this.seen.get(key) === since) this.seen.delete(key);
  }
}
