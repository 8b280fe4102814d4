import { LRUCache } from "lru-cache";
import { healthOf, type State, UNSEEN_ENDING } from "@/lib/engine/delivery/health";
import { cleansItselfUp } from "@/lib/engine/delivery/ownership";
import type { Listener } from "@/lib/kube/informer";
import { type AnyObject, keyOf, type ObjectName } from "@/lib/model/object";

/** An ending is needed only until it is in a status. */
const MOST = 1000;

/** How the Jobs that clean themselves up have ended. One can be gone before any run has looked at it. */
export class JobEndings {
  private readonly endings = new LRUCache<string, State>({ max: MOST });

  /** For each cache of delivered objects. */
  readonly note: Listener<AnyObject> = (now) => {
    if (!now || !cleansItselfUp(now)) return;
    const state = healthOf(now);
    this.endings.set(keyOf(now.metadata), state.health === "Progressing" ? undefined : state);
  };

  of(job: ObjectName): State {
    return this.endings.get(keyOf(job)) ?? UNSEEN_ENDING;
  }
}
