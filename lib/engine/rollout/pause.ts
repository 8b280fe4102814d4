import type { HubState } from "@/lib/model/hub-state";
import { isPaused } from "@/lib/model/pause";
import type { Plan } from "../plan";

/*
 * A pause changes no plan. It keeps the plan from being written, so the difference between the two
 * is what waits, and what a resume will ship.
 */

/** What is paused, if anything, so that a plan may not be written for one cluster. */
export function pauseOn(
  state: HubState,
  { subscription }: Pick<Plan, "subscription">,
  cluster: string,
): "Subscription" | "cluster" | undefined {
  const stored = state.clusters.get(cluster);
  // Dropping the records of a cluster that has left the fleet writes nothing to it.
  if (!stored) return undefined;
  if (isPaused(subscription)) return "Subscription";
  return isPaused(stored) ? "cluster" : undefined;
}
