import { sum } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy, Stage } from "@/lib/model/resources";
import { listNames } from "@/lib/model/wording";
import type { ClusterDiff } from "../diff/changes";
import { clusterOf } from "../placement/cluster";
import type { Plan, Target } from "../plan";
import type { Problem } from "../problem";
import {
  isUnfinished,
  LAST_STAGE,
  policiesFor,
  stageFinder,
  stagesOf,
  subscriptionKeyOf,
} from "./policy";
import { isWithdrawn } from "./situation";
import { staged } from "./staged";

/* What a preview says of rollouts. */

/** A change of the fleet takes no stages, and lets no revision past them. */
export type Changed = "Apps" | "Fleet";

/** A preview shows where things will end. A revision that has been withdrawn ends nowhere. */
export function outcomeOf(state: HubState, plan: Plan, changed: Changed): Plan {
  if (plan.held) return plan;
  const cut = staged(state, plan);
  const standsStill = changed === "Fleet" || (cut.rollout && isWithdrawn(cut.rollout.status.phase));
  return standsStill ? cut : { ...plan, rollout: cut.rollout };
}

export interface StageOutlook {
  stage: Stage;
  /** The names of all its clusters, and of those that change. */
  clusters: string[];
  changing: string[];
  /** It will wait for an approval. */
  isGated: boolean;
  /** Why it will prove nothing. */
  note?: string;
}

/** The stages that a plan's revision has yet to take. None if it ships at once, or changes nothing. */
export function stagesAhead(state: HubState, plan: Plan, diffs: ClusterDiff[]): StageOutlook[] {
  const { rollout } = plan;
  const changes = ({ change }: ClusterDiff): boolean => change !== "Unchanged" && change !== "Held";
  if (!rollout || !diffs.some(changes) || plan.targets.some(({ isBehind }) => isBehind)) return [];
  const { policy, status, orders } = rollout;
  if (isWithdrawn(status.phase) || (status.phase === "Completed" && !plan.revision?.isNew))
    return [];

  const stageOf = stageFinder(policy.spec);
  const placed = diffs.flatMap((diff) => {
    const cluster = state.clusters.get(diff.key);
    return cluster ? [{ diff, place: stageOf(clusterOf(cluster).labels) }] : [];
  });
  return stagesOf(policy.spec).flatMap((stage, place) => {
    const own = placed.filter((each) => each.place === place).map(({ diff }) => diff);
    if (stage === LAST_STAGE && own.length === 0) return [];
    const isLeft = placed.some((each) => each.place >= place && changes(each.diff));
    return {
      stage,
      clusters: own.map(({ name }) => name),
      changing: own.filter(changes).map(({ name }) => name),
      isGated: Boolean(stage.requireApproval) && isLeft && !orders.approved.has(stage.name),
      note: whyItProvesNothing(own.flatMap(({ target }) => target ?? [])),
    };
  });
}

export function whyItProvesNothing(targets: Target[]): string | undefined {
  if (targets.length === 0) return "The app is on none of its clusters, so it passes at once.";
  const isIdle = ({ replicas }: Target): boolean =>
    replicas.size > 0 && sum(replicas.values()) === 0;
  return targets.every(isIdle) ? "Its clusters get no replicas, so it tests no pod." : undefined;
}

/** Why a policy would do nothing. `state` is the hub once it is stored. */
export function policyWarnings(state: HubState, policy: RolloutPolicy): Problem[] {
  const idle = (why: string): Problem[] => [
    { code: "NoEffect", message: `${describe({ ...policy, ...policy.metadata })} ${why}.` },
  ];
  const key = subscriptionKeyOf(policy);
  const subscription = state.subscriptions.get(key);
  if (!subscription) return idle(`stages nothing: there is no Subscription ${key}`);
  const first = policiesFor(state, key)[0]?.metadata.name;
  if (first !== policy.metadata.name) return idle(`stages nothing: the older ${first} is in force`);

  const stageOf = stageFinder(policy.spec);
  const used = new Set(
    subscription.status?.bindingClusters
      ?.flatMap((cluster) => state.clusters.get(cluster) ?? [])
      .map((cluster) => stageOf(clusterOf(cluster).labels)),
  );
  return policy.spec.stages.flatMap(({ name }, place) =>
    used.has(place) ? [] : idle(`has none of the app's clusters in its stage ${name}`),
  );
}

/** What an edit or a deletion of a policy does to its gates. `state` is the hub once it is stored. */
export function liftedGates(
  state: HubState,
  before: RolloutPolicy,
  after: RolloutPolicy | undefined,
): Problem[] {
  const subscription = state.subscriptions.get(subscriptionKeyOf(before));
  const { phase = "Idle", revision } = before.status ?? {};
  if (!subscription || subscription.metadata.deletionTimestamp || phase === "Idle") return [];
  const [successor] = after ? [after] : policiesFor(state, subscriptionKeyOf(before));
  const [wasGated, isGated] = [gateTestOf(before), gateTestOf(successor)];
  const freed = (subscription.status?.bindingClusters ?? [])
    .flatMap((key) => state.clusters.get(key) ?? [])
    .map(clusterOf)
    .filter(({ labels }) => wasGated(labels) && !isGated(labels))
    .map(({ name }) => name);
  const title = describe({ ...before, ...before.metadata });
  const stopped = phase === "Halted" || isWithdrawn(phase) ? ", although it was stopped" : "";
  return [
    freed.length > 0 &&
      `This lifts a gate of ${title}: changes will reach ${listNames(freed)} without an approval.`,
    !successor &&
      isUnfinished(before) &&
      `Without ${title}, revision ${revision} goes to every cluster at once${stopped}.`,
  ].flatMap((message) => (message ? { code: "GateLifted" as const, message } : []));
}

/** Whether a change needs an approval before it gets to a cluster with some labels. */
function gateTestOf(policy?: RolloutPolicy): (labels: Record<string, string>) => boolean {
  const first = policy?.spec.stages.findIndex(({ requireApproval }) => requireApproval) ?? -1;
  if (!policy || first < 0) return () => false;
  const stageOf = stageFinder(policy.spec);
  return (labels) => stageOf(labels) >= first;
}
