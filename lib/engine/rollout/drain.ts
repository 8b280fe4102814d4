import { sum } from "@/lib/model/collections";
import { ANNOTATION } from "@/lib/model/labels";
import { isUnreachable } from "@/lib/model/maintenance";
import { parseKey } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { timestamp } from "@/lib/model/time";
import { listNames } from "@/lib/model/wording";
import { replicasIn } from "@/lib/model/workload";
import type { Plan } from "../plan";
import type { ClusterStanding, Standing } from "../standing";
import { type Evacuation, evacuationOf, movesStateful } from "./evacuation";

/** How far one Subscription has come in leaving a cluster that is drained or failed over. */
export interface Progress {
  /** Blocked needs an operator. Waiting and Moving end by themselves. */
  state: "Blocked" | "Moving" | "Waiting" | "Stays" | "Moved";
  message: string;
  /** The replicas that the cluster is still told to run. */
  replicas: number;
}

type Step = Omit<Progress, "replicas">;

/** Undefined if the cluster is not being emptied. */
export function progressOn(
  plan: Plan,
  standing: Standing,
  here: ClusterStanding,
  now: number,
): Progress | undefined {
  const held = replicasIn(here.delivery?.objects.values() ?? []);
  const { subscription } = plan;
  const tenant = { spec: subscription.spec, movesStateful: movesStateful(subscription) };
  const evacuation = evacuationOf(tenant, here.cluster, held, now);
  return (
    evacuation && { ...stepOf(plan, standing, here, evacuation), replicas: sum(held.values()) }
  );
}

function stepOf(
  plan: Plan,
  standing: Standing,
  here: ClusterStanding,
  evacuation: Evacuation,
): Step {
  const { moving, stays, at } = evacuation;
  if (at) return { state: "Waiting", message: `It tolerates the taint until ${timestamp(at)}.` };
  const rest: Step | undefined = stays && { state: "Stays", message: STAYS[stays] };
  if (moving.length === 0)
    return rest ?? { state: "Stays", message: "It has no replicas to move." };

  const { cluster, target, delivery } = here;
  const remains = (feed: string): boolean => Boolean(here.feeds.get(feed)?.replicas?.wanted);
  // A cluster that a rollout holds back is never current, yet it follows the drain.
  const hasComplied = here.current || plan.held || (target?.isBehind && delivery?.accepted);
  const isEmpty = !moving.some(remains) && hasComplied;
  if (isEmpty && target) return rest ?? { state: "Moved", message: "No replica is left here." };
  const obstacle = obstacleTo(plan, here, moving);
  if (obstacle) return { state: "Blocked", message: obstacle };

  const awaited = standing.clusters.filter((each) =>
    standing.handover.arriving.includes(each.cluster.key),
  );
  const [slowest] = awaited.toSorted((a, b) => Number(isStuck(b)) - Number(isStuck(a)));
  if (slowest) {
    const names = listNames(standing.handover.arriving.map((key) => parseKey(key).name));
    const why = slowest.message && ` ${slowest.cluster.name}: ${slowest.message}`;
    const message = `Waiting for ready replicas on ${names}.${why}`;
    return { state: isStuck(slowest) ? "Blocked" : "Moving", message };
  }
  const isAway = cluster.taints.some(isUnreachable) || cluster.health === "Unknown";
  if (isAway && delivery)
    return (
      rest ?? {
        state: "Moved",
        message: "They run elsewhere. Those here are kept until it is back.",
      }
    );
  return { state: "Moving", message: "Its replicas here are stopping." };
}

function isStuck({ health, waitsForResume, target }: ClusterStanding): boolean {
  const waitsForItsStage = Boolean(target?.isBehind && !target.objects);
  return health === "Failed" || health === "Unknown" || waitsForResume || waitsForItsStage;
}

function obstacleTo(plan: Plan, here: ClusterStanding, moving: string[]): string | undefined {
  if (isPaused(plan.subscription)) return "The Subscription is paused.";
  if (plan.held) return (plan.problems[0] ?? plan.warnings[0])?.message;
  const stranded = moving.find(
    (feed) => here.target?.replicas.get(feed) || plan.unplaced.get(feed),
  );
  if (stranded) return plan.problems.find(({ feed }) => feed === stranded)?.message;
  return here.target?.problems[0]?.message ?? (here.waitsForResume ? here.note : undefined);
}

const STAYS = {
  Replicated: "A replicated app stays where it is.",
  OtherScheduler: "Its own scheduler decides where it runs.",
  Tolerated: "It tolerates the taint.",
  Stateful: `Its data would not follow, so a StatefulSet stays unless the Subscription has the annotation ${ANNOTATION.moveStateful}: "true".`,
};
