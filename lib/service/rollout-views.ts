import type * as contract from "@/lib/contract/rollouts";
import type { SubscriptionForecast } from "@/lib/engine/intent/forecast";
import { actionsOn, gateDecisionsOn } from "@/lib/engine/rollout/orders";
import { stagesAhead, whyItProvesNothing } from "@/lib/engine/rollout/outlook";
import { LAST_STAGE, stagesOf } from "@/lib/engine/rollout/policy";
import { counts, iso, isWithdrawn, type Member } from "@/lib/engine/rollout/situation";
import type { Rollout } from "@/lib/engine/rollout/staged";
import { blockersOf, DRAINED } from "@/lib/engine/rollout/wording";
import { millisecondsOf } from "@/lib/model/duration";
import type { HubState } from "@/lib/model/hub-state";
import { namedBy } from "@/lib/model/object";
import type { RolloutPolicy, Stage } from "@/lib/model/resources";
import { formatSelector } from "@/lib/model/selector";
import { some } from "./lists";
import { revisionOn } from "./revisions";
import type { Judged } from "./standings";

function rulesOf(stage: Stage): contract.StageRules {
  const { name, clusterAffinity, soak, maxConcurrent, requireApproval = false } = stage;
  const picksAll = formatSelector(clusterAffinity) === formatSelector({});
  return {
    name,
    selector: picksAll ? "all that are left" : formatSelector(clusterAffinity),
    soak,
    maxConcurrent: (maxConcurrent as number | string | undefined)?.toString(),
    requireApproval,
  };
}

export function outlookOf(
  state: HubState,
  { plan, clusters }: SubscriptionForecast,
  mostNames = 20,
): contract.RolloutOutlook | undefined {
  const ahead = stagesAhead(state, plan, clusters);
  const policy = plan.rollout?.policy;
  if (!policy || ahead.length === 0) return undefined;
  return {
    policy: policy.metadata.name,
    onFailure: policy.spec.onFailure,
    stages: ahead.map(({ stage, clusters: all, changing, isGated, note }) => ({
      ...rulesOf(stage),
      requireApproval: isGated,
      changing: some(changing, mostNames, (name) => name),
      clusters: all.length,
      note,
    })),
  };
}

const after = (time: string, duration: string | undefined): string =>
  iso(Date.parse(time) + millisecondsOf(duration));

export function stageViews(
  state: HubState,
  policy: RolloutPolicy,
  rollout?: Rollout,
): contract.StageView[] {
  const decisions = rollout ? gateDecisionsOn(state, rollout.revision).map(({ spec }) => spec) : [];
  return stagesOf(policy.spec).flatMap((stage, place) => {
    const members = rollout?.members.filter((each) => each.stage === place) ?? [];
    if (stage === LAST_STAGE && members.length === 0) return [];
    const keys = new Set(members.map(({ key }) => key));
    const counted = members.filter((member) => rollout && counts(member, rollout.orders));
    const isLive = rollout && !isWithdrawn(rollout.status.phase);
    return {
      ...rulesOf(stage),
      ...(rollout ? progressOf(rollout, stage, place) : { state: "Pending" }),
      approvedBy: decisions.find(
        (each) => each.stage === stage.name && each.decision === "Approved",
      )?.approver,
      note:
        rollout &&
        whyItProvesNothing(rollout.intended.filter(({ cluster }) => keys.has(cluster.key))),
      clusters: {
        healthy: counted.filter(({ has, health }) => isLive && has && health === "Ready").length,
        total: counted.length,
      },
    };
  });
}

function progressOf(
  { status }: Rollout,
  { name, soak }: Stage,
  place: number,
): Pick<contract.StageView, "state" | "since" | "soaksUntil"> {
  const { phase, failure, since } = status;
  const { openedAt, healthySince, passedAt } = status.stages?.[place] ?? {};
  if (phase === "Completed")
    return { state: "Passed", since: status.stages?.find((each) => each.name === name)?.passedAt };
  if (failure?.stage === name) return { state: "Failed", since: failure.time };
  if (isWithdrawn(phase) || (phase === "Halted" && !passedAt)) return { state: "Stopped" };
  if (passedAt) return { state: "Passed", since: passedAt };
  if (status.stage !== name) return { state: "Pending" };
  if (phase === "AwaitingApproval" || phase === "Paused") return { state: phase, since };
  if (phase === "Soaking" && healthySince)
    return { state: "Soaking", since: healthySince, soaksUntil: after(healthySince, soak) };
  return openedAt ? { state: "Updating", since: openedAt } : { state: "Pending" };
}

/** By stage, then by name. */
export function clusterViews(
  state: HubState,
  { plan, standing }: Judged,
  rollout: Rollout,
): contract.RolloutCluster[] {
  const { policy, status, members, revision } = rollout;
  const stages = stagesOf(policy.spec);
  const places = new Map(standing.clusters.map((each) => [each.cluster.key, each]));
  const clocks = new Map(status.updating?.map(({ cluster, since }) => [cluster, since]));
  const skips = new Map(actionsOn(state, revision).map(({ spec }) => [spec.cluster, spec]));
  const waits = status.phase === "Progressing" || status.phase === "Halted";
  const blockers = new Set(waits ? blockersOf(rollout).map(({ key }) => key) : []);
  return members
    .toSorted((a, b) => a.stage - b.stage)
    .map((member) => {
      const place = places.get(member.key);
      const since = clocks.get(member.key);
      const skip = isWithdrawn(status.phase) ? undefined : skips.get(member.key);
      const own = skip
        ? { state: "Skipped" as const, message: `Skipped by ${skip.user}: ${skip.reason}` }
        : stateOf(rollout, member);
      if (own.state === "Healthy" && blockers.has(member.key)) own.message = DRAINED;
      const isHeld = own.state === "Pending" || own.state === "Paused";
      return {
        ...namedBy(member.key),
        stage: stages[member.stage]?.name ?? "",
        revision: place && revisionOn(state, plan, place),
        ...own,
        since: since ?? (isHeld ? status.since : undefined),
        deadline: since && after(since, policy.spec.progressDeadline),
        blocks: blockers.has(member.key) || (waits && status.failure?.cluster === member.key),
      };
    });
}

const STATE_OF = {
  Ready: "Healthy",
  Progressing: "Updating",
  Failed: "Failed",
  Unknown: "Unknown",
} as const;

function stateOf(
  rollout: Rollout,
  member: Member,
): Pick<contract.RolloutCluster, "state" | "message"> {
  const { key, has, health, message, broken, paused, leaves } = member;
  const { status, admitted } = rollout;
  if (isWithdrawn(status.phase))
    return { state: health === "Ready" ? "Stable" : STATE_OF[health], message };
  if (broken) return { state: "Failed", message: broken };
  if (health === "Unknown" || (has && admitted.has(key)))
    return { state: STATE_OF[health], message };
  if (paused && !has) return { state: "Paused", message: "It gets nothing until it is resumed." };
  if (admitted.has(key) && !member.awaits)
    return {
      state: "Updating",
      message: leaves ? "The app is being removed." : "It is being delivered.",
    };
  const what = has ? "Nothing changes here. " : leaves ? "The app leaves it. " : "";
  return { state: "Pending", message: what + turnOf(rollout, member) };
}

function turnOf({ status }: Rollout, { stage, awaits }: Member): string {
  const { name, openedAt } = status.stages?.[stage] ?? {};
  if (status.phase === "Completed" && awaits) return awaits;
  if (status.phase === "Halted") return "The rollout has halted.";
  if (status.phase === "Paused") return "The rollout is paused.";
  if (openedAt) return awaits ?? "It waits for its turn in the stage.";
  if (status.stage !== name) return `It waits for the stage ${status.stage} to pass.`;
  return status.phase === "AwaitingApproval"
    ? "Its stage waits for an approval."
    : "It waits for an earlier stage to be healthy again.";
}
