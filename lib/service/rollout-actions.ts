import type { Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/rollouts";
import { hasStopped } from "@/lib/contract/rollouts";
import { actionFor, gateDecisionFor, PAST_TENSE, rejectionOf } from "@/lib/engine/rollout/orders";
import type { Rollout } from "@/lib/engine/rollout/staged";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf, parseKey } from "@/lib/model/object";
import { approvals, rolloutActions } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";
import { currentState } from "./hub-view";
import { actionsFor, judgeUnder, policyAt, whyNotGatekeeper } from "./rollouts";

/** An order is about one revision, so it must be the one that the caller has looked at. */
async function rolloutAt(
  { fleet }: Context,
  input: Named & { revision: number },
): Promise<{ state: HubState; rollout: Rollout }> {
  const caches = fleet.state;
  currentState(fleet);
  await Promise.all([
    caches.approvals.catchUp(),
    caches.hubs.catchUp(),
    ...[caches.rolloutPolicies, caches.rolloutActions, caches.subscriptionRevisions].map((cache) =>
      cache.catchUpIn(input.namespace),
    ),
  ]);
  const state = currentState(fleet);
  const policy = policyAt(state, input);
  const { plan, rollout } = judgeUnder(state, policy) ?? {};
  const title = `RolloutPolicy ${keyOf(input)}`;
  if (!rollout) {
    const why = plan?.held ? plan.problems[0]?.message : policy.status?.message;
    throw refusal("BadRequest", `${title} has no rollout under way. ${why ?? ""}`.trim());
  }
  const { sequence } = rollout.revision.spec;
  if (sequence !== input.revision)
    throw refusal(
      "Stale",
      `${title} is at revision ${sequence}, not ${input.revision}. Look at it again.`,
    );
  if (plan?.revision?.isNew)
    throw refusal(
      "Stale",
      `Berth has not recorded revision ${sequence} yet. Try again in a moment.`,
    );
  return { state, rollout };
}

export async function actOnRollout(
  context: Context,
  input: InputOf<typeof contract.actOnRollout>,
): Promise<OutputOf<typeof contract.actOnRollout>> {
  const { state, rollout } = await rolloutAt(context, input);
  const { action, revision } = input;
  const reason = input.reason || undefined;
  const wouldRetry = action === "Resume" && hasStopped(rollout.status.phase);
  if (!actionsFor(state, rollout).includes(action) || (wouldRetry && input.retry === false)) {
    const why = rejectionOf(state, rollout.revision)
      ? "it was rejected"
      : `its phase is ${rollout.status.phase}`;
    throw refusal("Stale", `The rollout of revision ${revision} takes no ${action} now: ${why}.`);
  }
  const cluster = action === "Skip" ? skippable(rollout, input.cluster, reason) : undefined;
  const { caller, fleet } = context;
  const object = actionFor(state, rollout.revision, { action, user: caller.name, cluster, reason });
  fleet.state.rolloutActions.observe(await caller.hub.create(rolloutActions, object));
  const what = cluster ? `${parseKey(cluster).name} in the rollout` : "the rollout";
  return { done: `${PAST_TENSE[action]} ${what} of revision ${revision}.` };
}

function skippable({ members, orders }: Rollout, cluster = "", reason?: string): string {
  if (!reason) throw refusal("BadRequest", "Say why the cluster is skipped.");
  if (!members.some(({ key }) => key === cluster))
    throw refusal("BadRequest", `The cluster "${cluster}" is not in this rollout.`);
  if (orders.skipped.has(cluster)) throw refusal("Stale", `${cluster} has been skipped already.`);
  return cluster;
}

export async function decideGate(
  context: Context,
  input: InputOf<typeof contract.decideGate>,
): Promise<OutputOf<typeof contract.decideGate>> {
  const { state, rollout } = await rolloutAt(context, input);
  const { caller, fleet } = context;
  const { stage, decision, revision } = input;
  const { status } = rollout;
  if (status.phase !== "AwaitingApproval" || status.stage !== stage)
    throw refusal("Stale", `The stage ${stage} is not waiting for a decision. ${status.message}`);
  const objection = decision === "Approved" && whyNotGatekeeper(state, rollout, caller);
  if (objection) throw refusal("Forbidden", objection);
  const spec = { stage, decision, approver: caller.name, reason: input.reason || undefined };
  const object = gateDecisionFor(state, rollout.revision, spec);
  fleet.state.approvals.observe(await caller.hub.create(approvals, object));
  return { done: `${decision} the stage ${stage} for revision ${revision}.` };
}
