import type { ManagedCluster, SubscriptionSpec } from "@/lib/model/resources";
import type { Problem } from "./problem";

export function strategyOf(spec: SubscriptionSpec): "Replication" | "Static" | "Dynamic" {
  return spec.schedulingStrategy === "Replication"
    ? "Replication"
    : (spec.dividingScheduling?.type ?? "Static");
}

function listed(code: Problem["code"], checks: [applies: boolean, message: string][]): Problem[] {
  return checks.filter(([applies]) => applies).map(([, message]) => ({ code, message }));
}

/** Fields that Berth serves but cannot act on. Placing without them would be a wrong result. */
export function unsupportedIn(spec: SubscriptionSpec): Problem[] {
  return listed("Unsupported", [
    [
      strategyOf(spec) === "Dynamic",
      "dividingScheduling.type Dynamic is not supported yet. Use Static.",
    ],
    [spec.schedulingBySubGroup === true, "schedulingBySubGroup is not supported yet."],
    [
      spec.schedulerName !== "default",
      `schedulerName "${spec.schedulerName}" is not supported yet. Only "default" is.`,
    ],
  ]);
}

/** Fields that the API itself gives no meaning in this combination. */
export function idleFieldsIn(spec: SubscriptionSpec): Problem[] {
  const { dividingScheduling, subscribers } = spec;
  const strategy = strategyOf(spec);
  return listed("NoEffect", [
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

export function unsupportedOn({ spec }: ManagedCluster): Problem[] {
  return listed("Unsupported", [
    [spec.syncMode === "Pull", "syncMode Pull is not supported yet. Use Push."],
    [Boolean(spec.clusterInitBaseName), "clusterInitBaseName is not supported yet."],
  ]);
}
