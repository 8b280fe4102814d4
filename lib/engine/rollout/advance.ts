import type { RolloutStatus } from "@/lib/model/resources";
import type { Orders } from "./orders";
import { iso, isWithdrawn, type Situation, type Step } from "./situation";
import { Walk } from "./walk";

/**
 * The rules of a rollout, as one step from its stored status to the next. Which clusters have the
 * revision is read from what is delivered, so a step that is repeated after a crash does the same.
 */
export function advance(stored: RolloutStatus, situation: Situation): Step {
  const status = stored.revision === situation.revision ? stored : begin(stored, situation);
  if (status.phase === "Completed") {
    const { members } = situation;
    const due = members.filter(({ awaits, paused }) => awaits && !paused);
    return { status, admitted: new Set(members.map(({ key }) => key)), due };
  }
  const isResumed = goesOn(status, situation.orders);
  const step = new Walk(obey(status, situation.orders, isResumed), situation).run(isResumed);
  const stays = step.status.phase === status.phase && step.status.stage === status.stage;
  const since = stays ? status.since : iso(situation.now);
  // One that 0.3.0 withdrew has no such mark, so an upgrade takes nothing back from its sharers.
  const isMarked = status.takesBack || !isWithdrawn(status.phase);
  const takesBack = (isWithdrawn(step.status.phase) && isMarked) || undefined;
  return { ...step, status: { ...step.status, since, takesBack } };
}

/** Nothing that an earlier revision achieved counts for this one. */
function begin(last: RolloutStatus, { revision, members, now }: Situation): RolloutStatus {
  const carriesOver = last.phase !== "Completed" && !isWithdrawn(last.phase);
  const hasUnprovenContent = carriesOver && !last.changesNothing;
  return {
    phase: "Progressing",
    revision,
    stable: last.phase === "Completed" ? last.revision : last.stable,
    stableBefore: stableBefore(last),
    startedAt: iso(now),
    since: iso(now),
    changesNothing: (!hasUnprovenContent && members.every(({ has }) => has)) || undefined,
    stableBinding: last.phase === "Completed" ? undefined : last.stableBinding,
    stages: (carriesOver ? last.stages : undefined)?.map(({ name, hash, was, passedAt }) => ({
      name,
      hash,
      was: passedAt ? last.revision : was,
    })),
  };
}

function stableBefore({ phase, stable, stableBefore: known }: RolloutStatus): number[] | undefined {
  if (phase !== "Completed" || stable === undefined) return known;
  return [...(known ?? []), stable].slice(-10);
}

function goesOn({ resumes = 0, phase, failure }: RolloutStatus, orders: Orders): boolean {
  return (
    orders.resumes > resumes || (phase === "Halted" && orders.skipped.has(failure?.cluster ?? ""))
  );
}

function obey(status: RolloutStatus, orders: Orders, isResumed: boolean): RolloutStatus {
  const noted = { ...status, resumes: orders.resumes || undefined };
  if (orders.aborted) return { ...noted, phase: "Aborted" };
  if (!isResumed) return noted;
  return {
    ...noted,
    phase: "Progressing",
    failure: undefined,
    // Each cluster gets its full time again, and none that has gone is waited for.
    updating: undefined,
    stages: isWithdrawn(status.phase)
      ? undefined
      : status.stages?.map((each) =>
          status.phase === "Halted" && each.emptySince ? { ...each, had: undefined } : each,
        ),
  };
}
