import type { HubState } from "@/lib/model/hub-state";
import { parseKey } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { RolloutPhase } from "@/lib/model/resources";
import { listNames } from "@/lib/model/wording";
import { failed, progressing, type State } from "../delivery/health";
import type { Plan } from "../plan";
import { actionsOn, rejectionOf } from "./orders";
import { stagesOf } from "./policy";
import { counts, isDrained, isWithdrawn, type Member } from "./situation";
import type { Rollout } from "./staged";

const nameOf = (key: string): string => parseKey(key).name;

/** What a rollout waits for, or why it has stopped. It names no time, so it changes only with the facts. */
export function explainRollout(
  state: HubState,
  plan: Plan,
  rollout: Rollout,
  isHeld: boolean,
): string {
  const { phase, revision, stage, stable, failure } = rollout.status;
  const title = `Revision ${revision}`;
  const cause = failure && `${title} failed on ${nameOf(failure.cluster)}: ${failure.message}`;
  const outcome =
    stable === undefined
      ? "There is no earlier revision to return to."
      : `Every cluster returns to revision ${stable}.`;
  switch (phase) {
    case "Halted":
      return `${cause}`;
    case "RolledBack":
      return `${ended(`${cause}`)} ${outcome}`;
    case "Aborted":
      return `${title} was ${ended(stoppedBy(state, rollout))} ${outcome}`;
    case "Paused":
      if (isHeld) return `${title} goes no further while the Subscription holds still.`;
      return isPaused(plan.subscription)
        ? `${title} waits, since the Subscription is paused.`
        : `${title} is paused in the stage ${stage}.`;
    case "AwaitingApproval":
      return `${title} waits for an approval of the stage ${stage}.`;
    case "Soaking": {
      const { soak } = stagesOf(rollout.policy.spec).find(({ name }) => name === stage) ?? {};
      return `${title} is healthy in the stage ${stage}, and soaks for ${soak}.`;
    }
    case "Progressing":
      return `${title} ${waitsFor(rollout)}`;
    default:
      return `${title} has passed every stage.`;
  }
}

function ended(sentence: string): string {
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

function stoppedBy(state: HubState, { revision }: Rollout): string {
  const rejection = rejectionOf(state, revision)?.spec;
  const abort = actionsOn(state, revision).findLast(({ spec }) => spec.action === "Abort")?.spec;
  const who = rejection
    ? `rejected by ${rejection.approver}`
    : `aborted${abort ? ` by ${abort.user}` : ""}`;
  const reason = (rejection ?? abort)?.reason;
  return reason ? `${who}: ${reason}` : who;
}

/** The clusters that hold a rollout up: those of the first open stage that is not all healthy. */
export function blockersOf({ members, status, orders, admitted, due }: Rollout): Member[] {
  const drained = status.stages?.map(
    ({ passedAt }, place) => !passedAt && isDrained(place, members, orders),
  );
  const unwell = members
    .filter((member) => status.stages?.[member.stage]?.openedAt && counts(member, orders))
    .filter(({ stage, has, health }) => !(has && health === "Ready") || drained?.[stage]);
  const first = Math.min(...new Set(unwell.map(({ stage }) => stage)));
  const own = unwell.filter(({ stage }) => stage === first);
  const awaited = new Set(due);
  const underWay = own.filter((member) => admitted.has(member.key) || awaited.has(member));
  return underWay.length > 0 ? underWay : own;
}

function waitsFor(rollout: Rollout): string {
  const { name, had } = rollout.status.stages?.find(({ emptySince }) => emptySince) ?? {};
  if (had) return `waits for a cluster in the stage ${name}, which ${nameOf(had)} has left.`;
  const blockers = blockersOf(rollout);
  const [first] = blockers;
  if (!first) return "is on its way.";
  const stage = rollout.status.stages?.[first.stage]?.name;
  const names = listNames(blockers.map(({ key }) => nameOf(key)));
  return `waits for ${names} in the stage ${stage}. ${whyItBlocks(first)}`;
}

export const DRAINED = "It is drained, so it tests no pod. Uncordon it, or skip it.";

function whyItBlocks({ has, health, message, paused, awaits }: Member): string {
  if (has) return health === "Ready" ? DRAINED : message;
  if (paused) return "The cluster is paused.";
  return health === "Unknown" ? message : (awaits ?? "It is being delivered.");
}

/** Undefined once nothing more is coming. */
export function whyHeldBack({ status }: Rollout, stage: string): string | undefined {
  if (isWithdrawn(status.phase)) return undefined;
  return `It gets revision ${status.revision} in its turn, with the stage ${stage}.`;
}

const VERDICTS: Partial<Record<RolloutPhase, [typeof failed, string]>> = {
  Halted: [failed, "RolloutFailed"],
  RolledBack: [failed, "RolloutFailed"],
  Aborted: [progressing, "RolloutAborted"],
  Paused: [progressing, "RolloutWaiting"],
  AwaitingApproval: [progressing, "RolloutWaiting"],
  Soaking: [progressing, "RollingOut"],
  Progressing: [progressing, "RollingOut"],
};

/** Whether the reason of a Subscription's condition is its rollout. */
export function isRolloutReason(reason: string | undefined): boolean {
  return Object.values(VERDICTS).some(([, each]) => each === reason);
}

/** What an unfinished rollout means for its Subscription's health. */
export function verdictOn({ rollout, held }: Plan): (State & { reason: string }) | undefined {
  // What holds the Subscription is the more pressing.
  if (held) return undefined;
  const [stateOf, reason] = (rollout && VERDICTS[rollout.status.phase]) ?? [];
  return stateOf && reason ? { ...stateOf(rollout?.status.message ?? ""), reason } : undefined;
}
