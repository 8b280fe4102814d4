import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/rollout-orders";
import { hasStopped, PHASE_WORDS } from "@/lib/contract/rollouts";
import { isUnfinished } from "@/lib/engine/rollout/policy";
import type { Rollout } from "@/lib/engine/rollout/staged";
import { describe, type Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { rolloutPolicies, type RolloutPolicy } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";
import { currentState } from "./hub-view";
import { some } from "./lists";
import { named } from "./lookups";
import { objectsOf } from "./matching";
import { actionsFor, judgeUnder, policyAt } from "./rollouts";

type Verb = (typeof contract.JOINT_VERBS)[number];

/** Each that is under way has to be planned. */
const MOST_UNDER_WAY = 200;
const SPARED_SHOWN = 50;

export function previewOrders(
  context: Context,
  input: InputOf<typeof contract.previewOrders>,
): OutputOf<typeof contract.previewOrders> {
  const state = currentState(context.fleet);
  const policies = objectsOf(context, input).map((each) => policyOf(state, each));
  const underWay = policies.filter(isUnfinished).length;
  if (underWay > MOST_UNDER_WAY)
    throw refusal(
      "TooLarge",
      `${underWay} rollouts are under way, and one request takes ${MOST_UNDER_WAY} at most. Narrow the filters.`,
    );
  const verdicts = policies.map((policy) => ({
    ...named(policy),
    ...verdictOn(state, policy, input.action),
  }));
  return {
    due: verdicts.filter((verdict) => "effect" in verdict),
    spared: some(
      verdicts.filter((verdict) => "why" in verdict),
      SPARED_SHOWN,
      (each) => each,
    ),
  };
}

function policyOf(state: HubState, object: Feed): RolloutPolicy {
  if (object.kind !== rolloutPolicies.kind)
    throw refusal("BadRequest", `${describe(object)} is not a RolloutPolicy.`);
  return policyAt(state, { namespace: object.namespace ?? "", name: object.name });
}

function verdictOn(
  state: HubState,
  policy: RolloutPolicy,
  verb: Verb,
): { revision: number; effect: string } | { why: string } {
  const rollout = isUnfinished(policy) ? judgeUnder(state, policy)?.rollout : undefined;
  if (!rollout) return { why: "It has no rollout under way." };
  const { phase } = rollout.status;
  const standing = `It is ${PHASE_WORDS[phase].toLowerCase()}`;
  if (!actionsFor(state, rollout).includes(verb)) {
    const isOthers = verb === "Resume" && phase === "Paused";
    return { why: isOthers ? "Its Subscription is paused. Resume that." : `${standing}.` };
  }
  // This would ship again what has failed, which takes a look at the failure.
  if (verb === "Resume" && hasStopped(phase))
    return { why: `${standing}. Try it again from its own page.` };
  return { revision: rollout.revision.spec.sequence, effect: effectOf(verb, rollout) };
}

function effectOf(verb: Verb, { status: { stage, stable }, revision }: Rollout): string {
  const subject = `Revision ${revision.spec.sequence}`;
  const where = stage ? ` at the stage ${stage}` : "";
  if (verb === "Pause") return `${subject} stops${where}. Clusters that have it keep it.`;
  if (verb === "Resume") return `${subject} goes on${where}.`;
  return stable
    ? `${subject} is withdrawn. Clusters that have it return to revision ${stable} at once.`
    : `${subject} stops. There is no earlier one, so clusters keep what they have.`;
}
