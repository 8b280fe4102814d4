import type { Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import * as contract from "@/lib/contract/rollouts";
import { policyOf } from "@/lib/engine/overrides/policy";
import { isWait } from "@/lib/engine/problem";
import { actionsOn, gateDecisionsOn, PAST_TENSE, rejectionOf } from "@/lib/engine/rollout/orders";
import { isUnfinished, subscriptionKeyOf } from "@/lib/engine/rollout/policy";
import { findRevision } from "@/lib/engine/rollout/revision";
import type { Rollout } from "@/lib/engine/rollout/staged";
import { feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { byText, keyOf, namedBy, parseKey, writeOrder } from "@/lib/model/object";
import type { RolloutPhase, RolloutPolicy, RolloutVerb } from "@/lib/model/resources";
import type { Caller, Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { pageOf, type Searchable, select, some } from "./lists";
import { named } from "./lookups";
import { fallbackOf } from "./revisions";
import { clusterViews, stageViews } from "./rollout-views";
import { judge, type Judged } from "./standings";
import type { Entry } from "./triage";

const NEEDIEST_FIRST: RolloutPhase[] = [
  "Halted",
  "RolledBack",
  "AwaitingApproval",
  "Paused",
  "Aborted",
  "Progressing",
  "Soaking",
  "Idle",
  "Completed",
];

const CLUSTER_STATES = contract.rolloutCluster.shape.state.options;

export function policyAt(state: HubState, name: Named): RolloutPolicy {
  return found(state.rolloutPolicies.get(keyOf(name)), `RolloutPolicy ${keyOf(name)}`);
}

/** As the controller last stored it, unless a fresher status is given. */
export function rolloutRow(
  state: HubState,
  policy: RolloutPolicy,
  status = policy.status,
): contract.RolloutRow {
  const key = subscriptionKeyOf(policy);
  const {
    phase = "Idle",
    message = "It has not been planned yet.",
    since,
    revision,
    stage,
  } = status ?? {};
  const author = findRevision(state, key, revision)?.spec.author;
  return {
    ...named(policy),
    subscription: namedBy(key),
    phase,
    message,
    since,
    revision,
    author,
    stage,
  };
}

export const BY_POLICY: Searchable<RolloutPolicy> = {
  text: ({ metadata, spec, status }) => `${keyOf(metadata)} ${spec.subscription} ${status?.phase}`,
  labels: ({ metadata }) => metadata.labels,
};

export function policiesIn({ rolloutPolicies }: HubState, phase?: RolloutPhase): RolloutPolicy[] {
  return phase ? rolloutPolicies.by("phase", phase) : rolloutPolicies.all();
}

export function listRollouts(
  { fleet }: Context,
  query: InputOf<typeof contract.listRollouts>,
): OutputOf<typeof contract.listRollouts> {
  const state = visibleState(fleet);
  const selected = select(policiesIn(state, query.phase), query, {
    ...BY_POLICY,
    order: ({ metadata, spec, status }) => [
      {
        phase: NEEDIEST_FIRST.indexOf(status?.phase ?? "Idle"),
        name: metadata.name,
        subscription: spec.subscription,
        since: status?.since ?? "",
      }[query.sort],
      keyOf(metadata),
    ],
  });
  return pageOf(selected, query, (policy) => rolloutRow(state, policy));
}

/** Undefined if its Subscription is not there. `rollout` is absent if the policy has no say now. */
export function judgeUnder(
  state: HubState,
  policy: RolloutPolicy,
): (Judged & { rollout?: Rollout }) | undefined {
  const subscription = state.subscriptions.get(subscriptionKeyOf(policy));
  const judged = subscription && judge(state, subscription);
  const isOwn = judged?.plan.rollout?.policy.metadata.name === policy.metadata.name;
  return judged && { ...judged, rollout: isOwn ? judged.plan.rollout : undefined };
}

export function getRollout(
  { fleet, caller }: Context,
  input: InputOf<typeof contract.getRollout>,
): contract.RolloutDetail {
  const state = visibleState(fleet);
  const policy = policyAt(state, input);
  const judged = judgeUnder(state, policy);
  const { plan, rollout } = judged ?? {};
  const status = rollout?.status ?? policy.status;
  const all = judged && rollout ? clusterViews(state, judged, rollout) : [];
  const clusters = select(all, input, {
    text: (row) => `${keyOf(row)} ${row.stage} ${row.state}`,
    labels: (row) => state.clusters.get(keyOf(row))?.metadata.labels,
    order: ({ name, state, revision = 0, since = "", blocks }) =>
      input.sort
        ? [{ name, state: CLUSTER_STATES.indexOf(state), revision, since }[input.sort]]
        : [all.length > input.size ? -Number(blocks) : 0],
  });
  const fallback = fallbackOf(state, subscriptionKeyOf(policy));
  return {
    ...rolloutRow(state, policy, status),
    onFailure: policy.spec.onFailure,
    progressDeadline: policy.spec.progressDeadline,
    stable: status?.stable,
    cause: plan?.revision?.isNew ? undefined : rollout?.revision.spec.cause,
    startedAt: status?.startedAt,
    failure: status?.failure && { ...status.failure, cluster: namedBy(status.failure.cluster) },
    obstacle: plan?.held ? (plan.problems[0] ?? plan.warnings.find(isWait))?.message : undefined,
    stages: stageViews(state, policy, rollout),
    clusters: pageOf(clusters, input, (cluster) => cluster),
    events: some(rollout ? eventsOf(state, rollout) : [], 50, (event) => event),
    actions: rollout ? actionsFor(state, rollout) : [],
    cannotApprove: rollout && whyNotGatekeeper(state, rollout, caller),
    fallback: fallback && { sequence: fallback.spec.sequence, object: feedOf(fallback) },
  };
}

const ACTIONS: Record<RolloutPhase, RolloutVerb[]> = {
  Idle: [],
  Completed: [],
  Progressing: ["Pause", "Abort", "Skip"],
  Soaking: ["Pause", "Abort", "Skip"],
  AwaitingApproval: ["Pause", "Abort", "Skip"],
  Paused: ["Resume", "Abort", "Skip"],
  Halted: ["Resume", "Abort", "Skip"],
  RolledBack: ["Resume"],
  Aborted: ["Resume"],
};

export function actionsFor(state: HubState, { status, revision }: Rollout): RolloutVerb[] {
  if (rejectionOf(state, revision)) return [];
  const last = actionsOn(state, revision).findLast(({ spec }) => spec.action !== "Skip");
  // A pause of the Subscription is not the rollout's to end.
  const isOthers = status.phase === "Paused" && last?.spec.action !== "Pause";
  return ACTIONS[isOthers ? "Progressing" : status.phase];
}

export function whyNotGatekeeper(
  state: HubState,
  { revision }: Rollout,
  { name }: Caller,
): string | undefined {
  const isOwn = policyOf(state) === "Required" && revision.spec.author === name;
  return isOwn
    ? `Revision ${revision.spec.sequence} is your own, and the policy Required needs somebody else to approve it.`
    : undefined;
}

function eventsOf(
  state: HubState,
  { revision }: Rollout,
): contract.RolloutDetail["events"]["items"] {
  return [...actionsOn(state, revision), ...gateDecisionsOn(state, revision)]
    .sort((a, b) => writeOrder(b) - writeOrder(a))
    .map(({ metadata, spec }) => ({
      ...("action" in spec
        ? {
            what: `${PAST_TENSE[spec.action]} ${spec.cluster ? parseKey(spec.cluster).name : "the rollout"}`,
            who: spec.user,
          }
        : { what: `${spec.decision} the stage ${spec.stage}`, who: spec.approver }),
      reason: spec.reason,
      when: metadata.creationTimestamp,
    }));
}

const ENTRIES: Partial<Record<RolloutPhase, Pick<Entry, "state" | "cause">>> = {
  Halted: { state: "Failed", cause: "A rollout has halted" },
  RolledBack: { state: "Failed", cause: "A rollout was rolled back" },
  AwaitingApproval: { state: "Waiting", cause: "A rollout waits for approval" },
  Paused: { state: "Paused", cause: "A rollout is paused" },
  Aborted: { state: "Paused", cause: "A rollout was aborted" },
};

/** For the overview: every rollout that has not finished. */
export function rolloutEntries(state: HubState): Entry[] {
  return state.rolloutPolicies
    .all()
    .filter(isUnfinished)
    .map((policy) => rolloutRow(state, policy))
    .sort(byText(keyOf))
    .map(({ namespace, name, phase, message, since }) => ({
      ...(ENTRIES[phase] ?? { state: "Progressing", cause: "A rollout is under way" }),
      subject: { type: "rollout", namespace, name },
      message,
      since,
    }));
}
