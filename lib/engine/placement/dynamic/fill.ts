import { sum } from "@/lib/model/collections";
import { fillExactly } from "./exact";
import { fillStepwise, stepsFor } from "./stepwise";
import { fillFreely } from "./strategy";
import { mostPlaceable, seededBy, type Task } from "./task";

/** About a tenth of a second. */
const MOST_STEPS = 5_000_000;

export interface Filling {
  /** For each slot, the replicas beyond its base. */
  counts: number[];
  /** A better placement may exist. */
  gaveUp: boolean;
}

/** Hands out as many of a task's replicas as its rules allow, by the cheapest method that is sure to. */
export function fill(task: Task): Filling {
  if (task.constraints.length === 0) return { counts: fillFreely(task), gaveUp: false };
  const most = mostPlaceable(task);
  const isComplete = (counts: number[]): boolean =>
    sum(counts) === most && seededBy(task, counts) >= task.seeds;
  const steps = stepsFor(task, most);

  // With too many replicas to go one by one, soft constraints are either met in full or dropped.
  const first = steps <= MOST_STEPS ? fillStepwise(task) : fillExactly(task);
  if (Array.isArray(first) && isComplete(first)) return { counts: first, gaveUp: false };

  const hard = { ...task, constraints: task.constraints.filter((constraint) => constraint.hard) };
  if (hard.constraints.length === 0) return fill(hard);
  const exact = fillExactly(hard);
  const affordable = {
    ...task,
    wanted: Math.min(most, Math.floor((most * MOST_STEPS) / Math.max(steps, 1))),
  };
  const stepwise = steps <= MOST_STEPS && Array.isArray(first) ? first : fillStepwise(affordable);
  if (!Array.isArray(exact)) return { counts: stepwise, gaveUp: exact === "GaveUp" };
  const isAsGood = sum(stepwise) >= sum(exact) && seededBy(task, stepwise) >= task.seeds;
  return { counts: isAsGood ? stepwise : exact, gaveUp: false };
}
