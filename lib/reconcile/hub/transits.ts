import type { Caches } from "@/lib/fleet/fleet";
import { feedKey } from "@/lib/model/feed";

/** Wakes whoever keeps objects for a Subscription that has yet to take them up, when that one changes. */
export class Transits {
  /** The keys of the feeds that each holder keeps. */
  private readonly waiting = new Map<string, Set<string>>();

  constructor(state: Caches, wake: (holder: string) => void) {
    state.subscriptions.onChange((now, before) => {
      if (this.waiting.size === 0) return;
      const named = [now, before].flatMap((each) => each?.spec.feeds.map(feedKey) ?? []);
      for (const [holder, feeds] of this.waiting) {
        if (!named.some((feed) => feeds.has(feed))) continue;
        this.waiting.delete(holder);
        wake(holder);
      }
    });
  }

  /** Holds for one waking. Call it in the same tick as the look at the caches, or a change could be missed. */
  wait(holder: string, feeds: Set<string>): void {
    if (feeds.size > 0) this.waiting.set(holder, feeds);
    else this.waiting.delete(holder);
  }
}
