import type { Taint } from "@/lib/model/kinds/fields";
import { type AnyObject, dig } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";
import { isUnfinished, podFactsOf, readinessOf } from "../inventory";
import { fullnessOf, type GroupNode, type Load, loadOf } from "./node";

/** From an agent's caches. Without the node's trimmed pods, its fullness is unknown. */
export function liveGroupNode(node: AnyObject, pods?: AnyObject[]): GroupNode {
  const allocatable = loadOf(fieldsOf(dig(node, "status", "allocatable")));
  return {
    name: node.metadata.name,
    labels: node.metadata.labels ?? {},
    taints: (dig(node, "spec", "taints") ?? []) as Taint[],
    isOpen: readinessOf(node) === "True" && dig(node, "spec", "unschedulable") !== true,
    fullness: pods && fullnessOf(requestedBy(pods), allocatable),
  };
}

function requestedBy(pods: AnyObject[]): Load {
  const total = { cpu: 0, memory: 0 };
  for (const pod of pods.filter(isUnfinished)) {
    const { cpu, memory } = podFactsOf(pod).load;
    total.cpu += cpu;
    total.memory += memory;
  }
  return total;
}
