import type { HubState } from "@/lib/model/hub-state";
import { compareText, keyOf } from "@/lib/model/object";
import type { RolloutPolicy, Stage } from "@/lib/model/resources";
import { firstMiss } from "@/lib/model/selector";

/** Holds the clusters that no stage picks. No policy can give a stage this name. */
export const LAST_STAGE: Stage = { name: "(others)", clusterAffinity: {} };

export function stagesOf({ stages }: RolloutPolicy["spec"]): Stage[] {
  return [...stages, LAST_STAGE];
}

/** Compiles a policy to a function that gives the place of a cluster's stage. */
export function stageFinder(
  spec: RolloutPolicy["spec"],
): (labels: Record<string, string>) => number {
  const tests = stagesOf(spec).map(({ clusterAffinity }) => firstMiss(clusterAffinity));
  return (labels) => tests.findIndex((miss) => !miss(labels));
}

/** A share is rounded down, so that it is never exceeded, but lets at least one cluster go. */
export function concurrencyOf({ maxConcurrent }: Stage, clusters: number): number {
  if (typeof maxConcurrent !== "string") return Number(maxConcurrent ?? Infinity);
  return Math.max(1, Math.floor((parseInt(maxConcurrent) * clusters) / 100));
}

export function subscriptionKeyOf({ metadata, spec }: RolloutPolicy): string {
  return keyOf({ namespace: metadata.namespace, name: spec.subscription });
}

/** The first is in force: the oldest, so that a second policy never takes over a rollout. */
export function policiesFor(state: HubState, subscription: string): RolloutPolicy[] {
  const born = ({ metadata }: RolloutPolicy): string => metadata.creationTimestamp ?? "~";
  const isIdle = ({ status }: RolloutPolicy): number => Number(status?.revision === undefined);
  return state.rolloutPolicies
    .by("subscription", subscription)
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .sort(
      (a, b) =>
        compareText(born(a), born(b)) ||
        isIdle(a) - isIdle(b) ||
        compareText(a.metadata.name, b.metadata.name),
    );
}

/** Its Subscription has a revision that not every cluster has been given. */
export function isUnfinished({ status }: RolloutPolicy): boolean {
  return status !== undefined && status.phase !== "Completed" && status.phase !== "Idle";
}

/** The revisions that clusters may yet be given, or that a rollback would restore, besides the latest. */
export function revisionsNeededBy(policy: RolloutPolicy): (number | undefined)[] {
  const { revision, stable, stages = [] } = policy.status ?? {};
  return [revision, stable, ...(isUnfinished(policy) ? stages.map(({ was }) => was) : [])];
}
