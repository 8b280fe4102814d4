import { groupBy, sum } from "@/lib/model/collections";
import type { Plan } from "../plan";
import { isOwnScheduler } from "../support";
import { dynamicOf } from "./dynamic/rules";

export interface FunnelStep {
  /** What the clusters that remain have in common. */
  step: string;
  remaining: number;
  dropped: number;
  /** The reasons for which this step drops a cluster. */
  reasons: string[];
}

/** From the whole fleet to the clusters that run the app. Steps that the spec has no use for are left out. `reasons` has each cluster's. */
export function funnelOf({ subscription: { spec } }: Plan, reasons: string[]): FunnelStep[] {
  const own = isOwnScheduler(spec);
  const dynamic = own ? dynamicOf(spec) : undefined;
  const steps: [step: string, applies: boolean, reasons: string[]][] = [
    ["In the fleet", true, []],
    ["In its Grant", false, ["NotGranted"]],
    [`Bound by ${spec.schedulerName}`, !own, ["NotInBinding"]],
    ["Match a subscriber", own, ["NoSubscriberMatches"]],
    ["Ready, with tolerated taints", own, ["UntoleratedTaint", "ClusterDeleting"]],
    ["Not paused", false, ["ClusterPaused"]],
    ["Have the topology labels", false, ["MissingTopologyLabel"]],
    ["Can run the images", false, ["WrongArchitecture"]],
    ["Taken by a subgroup", own && spec.schedulingBySubGroup === true, ["SubgroupFull"]],
    ["Have room", dynamic !== undefined, ["NoRoom"]],
    [
      `Within maxClusters (${dynamic?.maxClusters})`,
      dynamic?.maxClusters !== undefined,
      ["MaxClusters"],
    ],
    ["Not held by a problem", false, ["Waiting"]],
    ["Get replicas", spec.schedulingStrategy === "Dividing", ["NotNeeded", "Idle"]],
  ];
  const counts = groupBy(reasons, (reason) => reason);
  let remaining = reasons.length;
  return steps.flatMap(([step, applies, codes]) => {
    const dropped = sum(codes.map((code) => counts.get(code)?.length ?? 0));
    remaining -= dropped;
    return applies || dropped > 0 ? [{ step, remaining, dropped, reasons: codes }] : [];
  });
}
