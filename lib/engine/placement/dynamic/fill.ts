import { sum } from "@/lib/model/collections";
import { fillLevel } from "./cells";
import { fillExactly } from "./exact";
import { fillStepwise, stepsFor } from "./stepwise";
import { fillFreely } from "./strategy";
import { mostPlaceable, seededBy, type Task } from "./task";

/** A few hundredths of a second. */
const MOST_STEPS = 2_000_000;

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

  const first = steps <= MOST_STEPS ? fillStepwise(task) : fillAtOnce(task, most);
  if (Array.isArray(first) && isComplete(first)) return { counts: first, gaveUp: false };

  const hard = { ...task, constraints: task.constraints.filter((constraint) => constraint.hard) };
  if (hard.constraints.length === 0) return { counts: fillFreely(hard), gaveUp: false };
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

/** For too many replicas to go one by one. Of several constraints that cannot all be met, the first is kept even. */
function fillAtOnce(task: Task, most: number): ReturnType<typeof fillExactly> {
  const hard = task.constraints.filter((constraint) => constraint.hard);
  const exact = task.constraints.length > 1 ? fillExactly(task) : "GaveUp";
  const [leading] = [...hard, ...task.constraints];
  if (hard.length > 1 || !leading || (Array.isArray(exact) && sum(exact) === most)) return exact;
  return fillLevel(task, leading, most);
}
