import type { HubState } from "@/lib/model/hub-state";
import { isPaused } from "@/lib/model/pause";
import type { RolloutPolicy, RolloutStatus, SubscriptionRevision } from "@/lib/model/resources";
import { holdsExactly } from "../delivery/descriptions";
import { byClusterName } from "../placement/cluster";
import type { Timing } from "../placement/place";
import type { Plan, Target } from "../plan";
import { isWait } from "../problem";
import { advance } from "./advance";
import { Earlier } from "./earlier";
import { heldBack } from "./holdback";
import { makingUpTheTotal } from "./interim";
import { membersOf, runningOn } from "./members";
import { type Orders, ordersFor } from "./orders";
import { policiesFor, stageFinder, stagesOf } from "./policy";
import { revisionAt } from "./revision";
import { followingSharers, Sharing } from "./shared-feeds";
import { bySharedOrder, isWithdrawn, type Member, type Step } from "./situation";
import { interruptedPlan, withInterrupted } from "./while-held";
import { explainRollout, whyHeldBack } from "./wording";

/** How far a plan's revision has come under a RolloutPolicy. */
export interface Rollout extends Step {
  policy: RolloutPolicy;
  revision: SubscriptionRevision;
  members: Member[];
  orders: Orders;
  /** The plan's targets once the revision is everywhere. The Subscription's binding records these. */
  intended: Target[];
}

/**
 * Cuts a plan down to what RolloutPolicies let ship now. Only the controller keeps time, and not
 * before `keepsTimeFrom`: anyone else sees a soak or a deadline end once the status says so.
 */
export function staged(state: HubState, plan: Plan, timing?: Timing, keepsTimeFrom?: number): Plan {
  const [policy] = policiesFor(state, plan.key);
  if (!policy) return followingSharers(state, plan);
  const terms = { policy, timing, keepsTimeFrom, isHeld: plan.held };
  if (!plan.held) return underPolicy(state, plan, terms);
  const interrupted = interruptedPlan(state, plan, policy, timing);
  return interrupted ? withInterrupted(plan, underPolicy(state, interrupted, terms)) : plan;
}

interface Terms {
  policy: RolloutPolicy;
  timing?: Timing;
  keepsTimeFrom?: number;
  isHeld: boolean;
}

function underPolicy(state: HubState, plan: Plan, terms: Terms): Plan {
  const { policy, timing, keepsTimeFrom, isHeld } = terms;
  const revision = plan.revision?.object;
  if (!revision) return plan;

  const { sequence } = revision.spec;
  const stored = storedStatus(state, plan, policy, sequence);
  const isOver = stored.phase === "Completed";
  const stable = isOver ? stored.revision : stored.stable;
  const earlier = new Earlier(
    state,
    plan,
    stable,
    isOver ? undefined : stored.stableBinding,
    timing,
  );
  const sharing = new Sharing(state, plan, policy, timing);
  const members = membersOf(state, plan, policy, earlier, sharing);
  const given = ordersFor(state, revision);
  const orders = { ...given, paused: given.paused || isHeld || isPaused(plan.subscription) };
  const now = timing?.now ?? 0;
  const step = advance(stored, {
    spec: policy.spec,
    revision: sequence,
    members,
    orders,
    now,
    keepsTimeFrom,
  });
  const wakeAt = sharing.wakeAt(step, now);
  const rollout: Rollout = {
    ...step,
    wakeAt,
    policy,
    revision,
    members,
    orders,
    intended: plan.targets,
  };
  const isComplete = step.status.phase === "Completed";
  rollout.status = {
    ...step.status,
    observedGeneration: policy.metadata.generation,
    message: explainRollout(state, plan, rollout, isHeld),
    stableBinding: isComplete ? undefined : earlier.stableBinding(),
    offers: offersIn(step),
  };
  const inTurn = isComplete ? { ...plan, rollout } : holdingBack(plan, rollout, earlier);
  return sharing.cut(inTurn, rollout.status);
}

const OFFER_BYTES = 256 * 1024;

/** As many as a status has room for, and at least one. The others follow as these are taken up. */
export function offersIn({ due }: Step): RolloutStatus["offers"] {
  const offers: NonNullable<RolloutStatus["offers"]> = [];
  let bytes = 0;
  for (const { key, shares } of due.toSorted(bySharedOrder)) {
    if (!shares?.length) continue;
    const offer = { cluster: key, objects: shares };
    offers.push(offer);
    bytes += JSON.stringify(offer).length;
    if (bytes >= OFFER_BYTES) break;
  }
  return offers.length > 0 ? offers : undefined;
}

/** A policy that is new, or was restored without its status, goes by what is delivered. */
function storedStatus(
  state: HubState,
  plan: Plan,
  policy: RolloutPolicy,
  sequence: number,
): RolloutStatus {
  const { status } = policy;
  if (status?.revision !== undefined && status.revision <= sequence) return status;
  const isDelivered = ({ cluster, objects }: Target): boolean => {
    const delivery = runningOn(plan, cluster.key);
    return !objects || (delivery !== undefined && holdsExactly(delivery, objects));
  };
  if (plan.subscription.status?.revision === sequence && plan.targets.every(isDelivered))
    return { phase: "Completed", revision: sequence };

  const stageOf = stageFinder(policy.spec);
  const behind = plan.targets
    .flatMap(({ cluster }) => {
      const stamp = plan.deliveries.get(cluster.key)?.parts[0].sources.revision;
      const revision = stamp && revisionAt(state, plan.key, stamp, sequence - 1)?.spec.sequence;
      const isCurrent = stamp === sequence || !revision;
      return isCurrent ? [] : [{ stage: stageOf(cluster.labels), revision }];
    })
    .sort((a, b) => a.stage - b.stage);
  // The last stage is the least likely to have been reached by a revision that never finished.
  return { phase: "Idle", stable: behind.at(-1)?.revision };
}

function holdingBack(plan: Plan, rollout: Rollout, earlier: Earlier): Plan {
  const { policy, status, admitted } = rollout;
  // With no revision to return to, clusters stay as they are.
  const withdrawn = isWithdrawn(status.phase) && earlier.stable !== undefined;
  const stageOf = stageFinder(policy.spec);
  const stages = stagesOf(policy.spec);
  const wanted = new Map(plan.targets.map((target) => [target.cluster.key, target]));
  const stable = earlier.placesDifferently ? (earlier.planOf()?.targets ?? []) : [];
  const clusters = new Map(
    [...stable, ...plan.targets].map(({ cluster }) => [cluster.key, cluster]),
  );

  const holdback = { plan, earlier, withdrawn };
  const awaited = new Map(rollout.due.map(({ key, awaits }) => [key, awaits]));
  const inTurn = [...clusters.values()].flatMap((cluster) => {
    const target = wanted.get(cluster.key);
    const place = stageOf(cluster.labels);
    const record = status.stages?.[place];
    const isGone =
      !target && !withdrawn && (record?.openedAt ?? record?.was) && !runningOn(plan, cluster.key);
    if (admitted.has(cluster.key) || isGone) return target ?? [];
    const was = withdrawn ? undefined : record?.was;
    const held = heldBack(holdback, cluster.key, target, was);
    const waits = awaited.get(cluster.key) ?? whyHeldBack(rollout, stages[place]?.name ?? "");
    return held ? { ...held, waits } : [];
  });
  const targets = makingUpTheTotal(inTurn, { stable, intended: plan.targets }, (cluster) =>
    heldBack(holdback, cluster, undefined, undefined),
  ).sort((a, b) => byClusterName(a.cluster, b.cluster));
  // Whoever keeps replicas that the stable revision cannot place must go on keeping them.
  const short = (earlier.placesDifferently && earlier.planOf()?.unplaced) || plan.unplaced;
  const unplaced = withdrawn
    ? short
    : new Map([...short, ...[...plan.unplaced].filter(([, count]) => count > 0)]);

  // An earlier revision may need answers about its charts and images too.
  const others = [...earlier.plans.values()];
  const lookups = others.flatMap(({ warnings }) => warnings.filter(isWait));
  const obstacles = others.flatMap(({ held, problems }) => (held ? problems : []));
  return {
    ...plan,
    rollout,
    targets,
    unplaced,
    questions: plan.questions && [plan, ...others].flatMap(({ questions = [] }) => questions),
    problems: [...plan.problems, ...obstacles],
    warnings: [...plan.warnings, ...lookups],
  };
}
