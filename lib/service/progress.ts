import { hasStopped } from "@/lib/contract/rollouts";
import { holdsExactly } from "@/lib/engine/delivery/descriptions";
import { feedsOf } from "@/lib/engine/feeds";
import { affectedBy, overridesOfFeeds } from "@/lib/engine/intent/affected";
import { recorded } from "@/lib/engine/intent/draft";
import { storedObject, tableFor } from "@/lib/engine/intent/writes";
import type { ClusterStanding } from "@/lib/engine/standing";
import { workStanding } from "@/lib/engine/works/standing";
import { digest } from "@/lib/model/digest";
import { type Feed, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import { judge } from "./standings";

/** How far a Subscription or a ManifestWork is with what was last written for it. */
export interface Progress {
  outcome: "Waiting" | "Done" | "Failed";
  message: string;
  /** Changes if its spec or feeds are written again. Absent until the controller has recorded them. */
  content?: string;
}

const waiting = (message: string): Progress => ({ outcome: "Waiting", message });

/** The Subscriptions and works that deliver some stored objects. */
export function deliverersOf(state: HubState, subjects: Feed[]): Feed[] {
  const writes = subjects.map((subject) => ({
    subject,
    table: tableFor(subject),
    action: "Unchanged" as const,
    after: storedObject(state, subject),
  }));
  const works = writes.filter(({ table }) => table === "works").map(({ subject }) => subject);
  return [...affectedBy(state, writes).map(feedOf), ...works];
}

export function progressOf(state: HubState, subject: Feed): Progress {
  const work = tableFor(subject) === "works" && state.works.get(keyOf(subject));
  if (work) {
    const { health, message } = workStanding(state, work);
    if (health === "Ready") return { outcome: "Done", message: "It is ready." };
    return { outcome: health === "Failed" ? "Failed" : "Waiting", message };
  }
  const subscription = work === false ? state.subscriptions.get(keyOf(subject)) : undefined;
  if (!subscription || subscription.metadata.deletionTimestamp)
    return { outcome: "Failed", message: "It has been deleted." };
  return appProgress(recorded(state, overridesOfFeeds(state, feedsOf(subscription))), subscription);
}

function appProgress(state: HubState, subscription: Subscription): Progress {
  const { plan, standing } = judge(state, subscription);
  const { revision, rollout, problems } = plan;
  const [problem] = problems;
  if (subscription.metadata.annotations?.[ANNOTATION.applying])
    return waiting("It is being written.");
  if (plan.held)
    return problem ? { outcome: "Failed", message: problem.message } : waiting(standing.message);
  if (!revision || revision.isNew) return waiting("Berth has not planned the change yet.");

  const { sequence, content: spec, feeds, restores } = revision.object.spec;
  const content = digest([spec, feeds, restores]);
  if (rollout) {
    // Only what the controller has stored is final.
    const { phase, message = "" } = rollout.status;
    const stored = rollout.policy.status;
    const isStored = stored?.revision === sequence && stored.phase === phase;
    const hasFailed = hasStopped(phase) || (phase === "Completed" && problem);
    const outcome = !isStored
      ? "Waiting"
      : hasFailed
        ? "Failed"
        : phase === "Completed"
          ? "Done"
          : "Waiting";
    return {
      outcome,
      message: phase === "Completed" && problem ? problem.message : message,
      content,
    };
  }
  if (standing.health === "Ready")
    return { outcome: "Done", message: `Revision ${sequence} is ready on every cluster.`, content };
  const failing = standing.clusters.find((each) => each.health === "Failed" && isOnPlan(each));
  const cause = problem?.message ?? (failing && `${failing.cluster.name}: ${failing.message}`);
  if (cause)
    return { outcome: "Failed", message: `Revision ${sequence} failed. ${cause}`, content };
  const ready = standing.clusters.filter(({ health }) => health === "Ready").length;
  const count = `${ready} of ${standing.clusters.length} clusters are ready.`;
  return { ...waiting(`Revision ${sequence}: ${count} ${standing.message}`), content };
}

/** A failure of what is about to be replaced is not this change's. */
function isOnPlan({ target, delivery }: ClusterStanding): boolean {
  return Boolean(target?.objects && delivery && holdsExactly(delivery, target.objects));
}
