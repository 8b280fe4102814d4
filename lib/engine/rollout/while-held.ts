import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy } from "@/lib/model/resources";
import type { Timing } from "../placement/place";
import type { Plan } from "../plan";
import { planAsOf } from "./past";
import { isUnfinished } from "./policy";
import { findRevision } from "./revision";
import { isWithdrawn } from "./situation";

/*
 * A problem such as a missing feed holds a Subscription still. A rollout that it catches half-way
 * goes no further, but must still be able to fail and to go back. Snapshots have all that this takes.
 */

/** The plan of the revision that was being rolled out, if one can be made. */
export function interruptedPlan(
  state: HubState,
  held: Plan,
  policy: RolloutPolicy,
  timing?: Timing,
): Plan | undefined {
  const object = findRevision(state, held.key, policy.status?.revision);
  if (!object || !isUnfinished(policy)) return undefined;
  const plan = planAsOf(state, held.subscription, object, timing);
  return plan.held ? undefined : { ...plan, revision: { object, isNew: false, riders: [] } };
}

/** `cut` is the interrupted plan, staged. The held plan's binding and problems stand. */
export function withInterrupted(held: Plan, cut: Plan): Plan {
  const rollout = cut.rollout && { ...cut.rollout, intended: held.targets };
  const { phase = "Idle", stable } = rollout?.status ?? {};
  if (!isWithdrawn(phase) || stable === undefined) return { ...held, rollout };
  const staying = new Set(cut.targets.map(({ cluster }) => cluster.key));
  const vacating = [...held.deliveries.keys()].filter((cluster) => !staying.has(cluster));
  return { ...held, rollout, targets: cut.targets, unplaced: cut.unplaced, vacating };
}
