import { uniqueBy } from "@/lib/model/collections";
import type { Taint } from "@/lib/model/kinds/fields";
import { type AnyObject, dig } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";
import { isUnfinished, podFactsOf, readinessOf } from "../inventory";
import { fullnessOf, type GroupNode, type Load, loadOf } from "./node";

/** Enough kinds of waiting pods to go on with. The others get their turn once these are bound. */
const MOST_WAITING = 16;

/** From an agent's caches. Without `podsOn`, which gives trimmed pods, fullness is unknown. */
export function liveGroupNodes(
  nodes: AnyObject[],
  podsOn?: (node: string | undefined) => AnyObject[],
): GroupNode[] {
  const unbound = (podsOn?.(undefined) ?? [])
    .filter(isUnfinished)
    .map((pod) => podFactsOf(pod).load);
  const waiting = uniqueBy(unbound, ({ cpu, memory }) => `${cpu} ${memory}`)
    .sort((a, b) => b.cpu - a.cpu || b.memory - a.memory)
    .slice(0, MOST_WAITING);
  return nodes.map((node) => {
    const { name, labels = {} } = node.metadata;
    const size = loadOf(fieldsOf(dig(node, "status", "allocatable")));
    const used = podsOn && requestedBy(podsOn(name));
    return {
      name,
      labels,
      taints: (dig(node, "spec", "taints") ?? []) as Taint[],
      isOpen: readinessOf(node) === "True" && dig(node, "spec", "unschedulable") !== true,
      fullness: used && fullnessOf(used, size),
      holds:
        used &&
        waiting.map(
          ({ cpu, memory }) =>
            used.pods < size.pods &&
            used.cpu + cpu <= size.cpu &&
            used.memory + memory <= size.memory,
        ),
    };
  });
}

function requestedBy(pods: AnyObject[]): Load {
  const total = { cpu: 0, memory: 0, pods: 0 };
  for (const pod of pods.filter(isUnfinished)) {
    const { cpu, memory } = podFactsOf(pod).load;
    total.cpu += cpu;
    total.memory += memory;
    total.pods++;
  }
  return total;
}
