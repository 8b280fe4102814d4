import type { SubscriptionSpec } from "@/lib/model/resources";
import { formatRequirement, formatSelector, type Requirement } from "@/lib/model/selector";
import { isOwnScheduler, strategyOf } from "../support";
import { dynamicOf, type DynamicSpec, isHard, spreadsOf } from "./dynamic/rules";

const MOST_SUBSCRIBERS = 20;

const STRATEGIES = {
  Replication: "Every chosen cluster gets every feed whole.",
  Static: "Replicas are divided by the subscribers' weights, whatever the room.",
  Spread: "New replicas are divided by free room. Running ones stay.",
  Binpack: "New replicas fill one cluster after another. Running ones stay.",
};

/** A Subscription's placement rules, a sentence each. */
export function rulesInWords(spec: SubscriptionSpec): string[] {
  if (!isOwnScheduler(spec))
    return [
      `The scheduler ${spec.schedulerName} chooses the clusters and the counts. Berth delivers what it writes.`,
    ];
  const strategy = strategyOf(spec);
  const dynamic = dynamicOf(spec);
  const subscribers = spec.subscribers
    .slice(0, MOST_SUBSCRIBERS)
    .map(({ clusterAffinity, weight, subGroupStrategy }, index) => {
      const size = spec.schedulingBySubGroup && subGroupStrategy?.minClusters;
      const share =
        strategy === "Static" && weight !== undefined ? `, at weight ${weight} each` : "";
      const selector = formatSelector(clusterAffinity);
      const clusters =
        selector === formatSelector({}) ? "all clusters" : `the clusters with ${selector}`;
      return `Subscriber ${index + 1} takes ${size ? `the best ${size} of ` : ""}${clusters}${share}.`;
    });
  const tolerated = spec.clusterTolerations?.map(({ key }) => key || "every taint") ?? [];
  return [
    STRATEGIES[strategy === "Dynamic" ? (dynamic?.strategy ?? "Spread") : strategy],
    ...subscribers,
    ...(tolerated.length > 0 ? [`It tolerates ${tolerated.join(", ")}.`] : []),
    ...(dynamic ? dynamicRules(dynamic) : []),
  ];
}

function dynamicRules(dynamic: DynamicSpec): string[] {
  const { minClusters, maxClusters, preferredClusters = [] } = dynamic;
  const spreads = spreadsOf(dynamic).map((spread) => {
    const domains = spread.minDomains
      ? ` With fewer than ${spread.minDomains} domains, the emptiest counts as 0.`
      : "";
    return `The domains of ${spread.topologyKey} ${isHard(spread) ? "must" : "should"} differ by at most ${spread.maxSkew} ${spread.maxSkew === 1 ? "replica" : "replicas"}.${domains}`;
  });
  const preferences = preferredClusters
    .toSorted((a, b) => b.weight - a.weight)
    .map(({ weight, preference: { matchExpressions = [], matchFields = [] } }) => {
      const tests = [...matchExpressions, ...matchFields].map(({ key, operator, values = [] }) =>
        operator === "Gt" || operator === "Lt"
          ? `${key} ${operator === "Gt" ? ">" : "<"} ${values[0]}`
          : formatRequirement({ key, operator, values } as Requirement),
      );
      return `Clusters with ${tests.join(" and ")} are preferred, at weight ${weight}.`;
    });
  return [
    ...(minClusters ? [`Each workload runs in at least ${minClusters} clusters.`] : []),
    ...(maxClusters === undefined
      ? []
      : [`The app uses at most ${maxClusters} ${maxClusters === 1 ? "cluster" : "clusters"}.`]),
    ...spreads,
    ...preferences,
  ];
}
