import type { Taint, Toleration } from "@/lib/model/kinds/fields";
import { type AnyObject, dig } from "@/lib/model/object";
import { isOver } from "@/lib/model/pod";
import { itemsOf } from "@/lib/model/workload";
import { tolerates } from "../../placement/taints";
import { type NodeChange, sameTaint } from "./plan";

/** The taints of a change that would make Kubernetes evict pods. */
export function evictingTaints({ before, after }: NodeChange): Taint[] {
  return after.taints.filter(
    (taint) => taint.effect === "NoExecute" && !before.taints.some((old) => sameTaint(old, taint)),
  );
}

/** The seconds for which a pod outlasts new taints on its node. Infinity if it stays. */
export function secondsUntilEviction(pod: AnyObject, taints: Taint[]): number {
  if (isOver(pod)) return Infinity;
  const tolerations = itemsOf(dig(pod, "spec", "tolerations")) as Toleration[];
  // Like Kubernetes, it goes by the first toleration that matches each taint.
  const seconds = taints.map((taint) => {
    const toleration = tolerations.find((each) => tolerates(each, taint));
    return toleration ? Math.max(0, toleration.tolerationSeconds ?? Infinity) : 0;
  });
  return Math.min(...seconds);
}
