import { sameJson } from "@/lib/model/digest";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { labelOf, matchesTerm } from "@/lib/model/selector";
import type { Problem } from "../../problem";
import { strategyOf } from "../../support";
import type { Cluster } from "../cluster";
import type { Constraint } from "./task";

export type DynamicSpec = NonNullable<
  NonNullable<SubscriptionSpec["dividingScheduling"]>["dynamicDividing"]
>;
type SpreadSpec = NonNullable<DynamicSpec["topologySpreadConstraints"]>[number];

/** Undefined unless the Subscription divides dynamically. */
export function dynamicOf(spec: SubscriptionSpec | undefined): DynamicSpec | undefined {
  if (!spec || strategyOf(spec) !== "Dynamic") return undefined;
  return spec.dividingScheduling?.dynamicDividing ?? { strategy: "Spread" };
}

/** The API gives them a meaning only under Spread. */
export function spreadsOf(dynamic: DynamicSpec | undefined): SpreadSpec[] {
  return dynamic?.strategy === "Spread" ? (dynamic.topologySpreadConstraints ?? []) : [];
}

export function isHard({ whenUnsatisfiable }: SpreadSpec): boolean {
  return whenUnsatisfiable === "DoNotSchedule";
}

/** `feasible`: the clusters that may gain replicas, whether or not they have room. */
export function constraintsOf(dynamic: DynamicSpec, feasible: Cluster[]): Constraint[] {
  return spreadsOf(dynamic).map((spread, index) => {
    const { topologyKey: key, maxSkew, minDomains = 1 } = spread;
    const eligible = [
      ...new Set(feasible.flatMap(({ labels }) => labelOf(labels, key) ?? [])),
    ].sort();
    return {
      index,
      key,
      maxSkew,
      hard: isHard(spread),
      eligible,
      tooFew: eligible.length < Math.max(minDomains, 1),
    };
  });
}

export function tierOf({ preferredClusters }: DynamicSpec, { labels, name }: Cluster): number {
  if (!preferredClusters) return 0;
  const weights = preferredClusters
    .filter(({ preference }) => matchesTerm(preference, labels, name))
    .map(({ weight }) => weight);
  return weights.length > 0 ? Math.max(...weights) : 0;
}

/** Whether an edit has changed a rule that running replicas could be breaking. */
export function hardRulesDiffer(now: DynamicSpec, before: DynamicSpec | undefined): boolean {
  const hardRules = (dynamic?: DynamicSpec): unknown => [
    dynamic?.minClusters,
    spreadsOf(dynamic).filter(isHard),
  ];
  return !sameJson(hardRules(now), hardRules(before));
}

export function describeConstraint({
  index,
  key,
  maxSkew,
}: Pick<Constraint, "index" | "key" | "maxSkew">): string {
  return `topologySpreadConstraints[${index}] (${key}, maxSkew ${maxSkew})`;
}

/** Rules that no fleet could meet. */
export function contradictionsIn(dynamic: DynamicSpec): Problem[] {
  const { minClusters = 0, maxClusters = Infinity } = dynamic;
  const messages = [
    maxClusters < 1 && `maxClusters is ${maxClusters}, but must be at least 1.`,
    maxClusters >= 1 &&
      maxClusters < minClusters &&
      `maxClusters (${maxClusters}) conflicts with minClusters (${minClusters}).`,
    ...spreadsOf(dynamic).map(
      ({ maxSkew }, index) =>
        maxSkew < 1 && `topologySpreadConstraints[${index}].maxSkew must be at least 1.`,
    ),
  ];
  return messages
    .filter((message) => message !== false)
    .map((message) => ({ code: "InvalidPlacement", message }));
}
