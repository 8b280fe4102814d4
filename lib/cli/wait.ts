import { Fleet } from "@/lib/fleet/fleet";
import type { KubeClient } from "@/lib/kube/client";
import { millisecondsOf } from "@/lib/model/duration";
import { describe, type Feed } from "@/lib/model/feed";
import { staleKinds, visibleState } from "@/lib/service/hub-view";
import { deliverersOf, type Progress, progressOf } from "@/lib/service/progress";
import { follow } from "./follow";
import { bad, busy, good, tell } from "./output/terminal";

const TONES = { Waiting: busy, Done: good, Failed: bad };

export type Awaited = { object: Feed } & Pick<Progress, "outcome" | "message">;

type Followed = Progress & { object: Feed };

const isOpen = ({ outcome }: Followed): boolean => outcome === "Waiting";

/** Follows whatever delivers some objects, and tells of each step, until all have ended or time is up. */
export async function awaitDelivery(
  client: KubeClient,
  subjects: Feed[],
  timeout?: string,
): Promise<Awaited[]> {
  const fleet = new Fleet(client);
  let all: Followed[] | undefined;
  return follow(fleet, timeout ? millisecondsOf(timeout) : Infinity, (isOverdue) => {
    all ??= deliverersOf(visibleState(fleet), subjects).map((object) => ({
      object,
      outcome: "Waiting",
      message: "",
    }));
    for (const each of all.filter(isOpen)) {
      update(each, look(fleet, each.object));
      if (isOverdue && isOpen(each))
        update(each, { outcome: "Failed", message: `Not done within ${timeout}. ${each.message}` });
    }
    return all.some(isOpen)
      ? undefined
      : all.map(({ object, outcome, message }) => ({ object, outcome, message }));
  });
}

function look(fleet: Fleet, object: Feed): Progress {
  const [stale] = staleKinds(fleet);
  if (!stale) return progressOf(visibleState(fleet), object);
  return { outcome: "Waiting", message: `The hub cannot be read: ${stale.message}` };
}

function update(known: Followed, next: Progress): void {
  // Otherwise somebody else's fix, or rollback, would pass for this change's success.
  const isReplaced = known.content && next.content && known.content !== next.content;
  const { outcome, message }: Progress = isReplaced
    ? { outcome: "Failed", message: "A later change has replaced this one." }
    : next;
  if (message !== known.message || outcome !== known.outcome)
    tell([[TONES[outcome](outcome.padEnd(8)), `${describe(known.object)}: ${message}`]]);
  Object.assign(known, { outcome, message, content: known.content ?? next.content });
}
