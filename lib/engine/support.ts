import { describe } from "@/lib/model/feed";
import type { ManagedCluster, SubscriptionSpec } from "@/lib/model/resources";
import { isDivisible } from "@/lib/model/workload";
import type { FoundFeed } from "./feeds";
import { needsOf } from "./placement/capacity/needs";
import type { Problem } from "./problem";

export function strategyOf(spec: SubscriptionSpec): "Replication" | "Static" | "Dynamic" {
  return spec.schedulingStrategy === "Replication"
    ? "Replication"
    : (spec.dividingScheduling?.type ?? "Static");
}

function listed(code: Problem["code"], checks: [applies: boolean, message: string][]): Problem[] {
  return checks.filter(([applies]) => applies).map(([, message]) => ({ code, message }));
}

export function isOwnScheduler({ schedulerName }: SubscriptionSpec): boolean {
  return schedulerName === "default" || schedulerName === "";
}

/** Fields that the API itself gives no meaning in this combination. */
export function idleFieldsIn(spec: SubscriptionSpec): Problem[] {
  const { dividingScheduling, subscribers } = spec;
  const strategy = strategyOf(spec);
  const dynamic = strategy === "Dynamic" ? dividingScheduling?.dynamicDividing : undefined;
  if (!isOwnScheduler(spec)) return [];
  return listed("NoEffect", [
    [
      dynamic?.strategy === "Binpack" && Boolean(dynamic.topologySpreadConstraints?.length),
      "topologySpreadConstraints conflict with the strategy Binpack, and have no effect. Use Spread.",
    ],
    [
      strategy === "Replication" && dividingScheduling !== undefined,
      "dividingScheduling has no effect unless schedulingStrategy is Dividing.",
    ],
    [
      strategy === "Static" && dividingScheduling?.dynamicDividing !== undefined,
      "dynamicDividing has no effect unless dividingScheduling.type is Dynamic.",
    ],
    [
      strategy !== "Static" && subscribers.some(({ weight }) => weight !== undefined),
      "A subscriber's weight has no effect unless replicas are divided by Static dividing.",
    ],
    [
      !spec.schedulingBySubGroup && subscribers.some(({ subGroupStrategy }) => subGroupStrategy),
      "subGroupStrategy has no effect unless schedulingBySubGroup is true.",
    ],
  ]);
}

export function uncountedRulesIn(spec: SubscriptionSpec, found: FoundFeed[]): Problem[] {
  const workloads =
    strategyOf(spec) === "Dynamic" ? found.filter(({ feed }) => isDivisible(feed)) : [];
  return workloads
    .filter(({ object }) => needsOf(object).hasUncountedRules)
    .map(({ feed, key }) => ({
      code: "NoEffect",
      feed: key,
      message: `${describe(feed)} has required pod affinity or spread rules, which the count of free room leaves out. Fewer replicas may fit.`,
    }));
}

export function unsupportedOn({ spec }: ManagedCluster): Problem[] {
  return listed("Unsupported", [
    [Boolean(spec.clusterInitBaseName), "clusterInitBaseName is not supported yet."],
  ]);
}
