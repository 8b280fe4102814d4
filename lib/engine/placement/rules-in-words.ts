import type { SubscriptionSpec } from "@/lib/model/resources";
import { formatSelector } from "@/lib/model/selector";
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
      return `Subscriber ${index + 1} takes ${size ? `the best ${size} of ` : ""}${formatSelector(clusterAffinity)}${share}.`;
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
    const domains = spread.minDomains ? `, among at least ${spread.minDomains}` : "";
    return `No ${spread.topologyKey} ${isHard(spread) ? "may" : "should"} exceed the emptiest by more than ${spread.maxSkew}${domains}.`;
  });
  const preferences = preferredClusters
    .toSorted((a, b) => b.weight - a.weight)
    .map(({ weight, preference: { matchExpressions = [], matchFields = [] } }) => {
      const tests = [...matchExpressions, ...matchFields].map(({ key, operator, values = [] }) =>
        `${key} ${operator} ${values.join(", ")}`.trim(),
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
