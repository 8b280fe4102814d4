import { Fleet } from "@/lib/fleet/fleet";
import type { KubeClient } from "@/lib/kube/client";
import { millisecondsOf } from "@/lib/model/duration";
import { describe, type Feed } from "@/lib/model/feed";
import { staleKinds, visibleState } from "@/lib/service/hub-view";
import { deliverersOf, type Progress, progressOf } from "@/lib/service/progress";
import { setTimeout as pause } from "node:timers/promises";
import { bad, busy, good, tell } from "./output/terminal";

const LOOK_MS = 200;
/** Silence changes no object, so it is looked for even while nothing happens. */
const QUIET_LOOKS = 25;
const TONES = { Waiting: busy, Done: good, Failed: bad };

export type Awaited = { object: Feed } & Pick<Progress, "outcome" | "message">;

/** Follows whatever delivers some objects, and tells of each step, until all have ended or time is up. */
export async function awaitDelivery(
  client: KubeClient,
  subjects: Feed[],
  timeout?: string,
): Promise<Awaited[]> {
  const deadline = timeout ? Date.now() + millisecondsOf(timeout) : Infinity;
  const interrupt = new AbortController();
  const fleet = new Fleet(client);
  try {
    await fleet.start(interrupt.signal);
    const all: (Progress & { object: Feed })[] = deliverersOf(visibleState(fleet), subjects).map(
      (object) => ({
        object,
        outcome: "Waiting",
        message: "",
      }),
    );
    const open = (): typeof all => all.filter(({ outcome }) => outcome === "Waiting");
    let idle = QUIET_LOOKS;
    fleet.onChange(() => (idle = QUIET_LOOKS));
    while (open().length > 0) {
      if (idle++ >= QUIET_LOOKS) {
        idle = 0;
        for (const each of open()) update(each, look(fleet, each.object));
      }
      if (Date.now() >= deadline)
        for (const each of open())
          update(each, {
            outcome: "Failed",
            message: `Not done within ${timeout}. ${each.message}`,
          });
      if (open().length > 0) await pause(LOOK_MS);
    }
    return all.map(({ object, outcome, message }) => ({ object, outcome, message }));
  } finally {
    interrupt.abort();
  }
}

function look(fleet: Fleet, object: Feed): Progress {
  const [stale] = staleKinds(fleet);
  if (!stale) return progressOf(visibleState(fleet), object);
  return { outcome: "Waiting", message: `The hub cannot be read: ${stale.message}` };
}

function update(known: Progress & { object: Feed }, next: Progress): void {
  // Otherwise somebody else's fix, or rollback, would pass for this change's success.
  const isReplaced = known.content && next.content && known.content !== next.content;
  const { outcome, message }: Progress = isReplaced
    ? { outcome: "Failed", message: "A later change has replaced this one." }
    : next;
  if (message !== known.message || outcome !== known.outcome)
    tell([[TONES[outcome](outcome.padEnd(8)), `${describe(known.object)}: ${message}`]]);
  Object.assign(known, { outcome, message, content: known.content ?? next.content });
}
