import type { Taint } from "@/lib/model/kinds/fields";
import { parseAmounts } from "@/lib/model/quantity";
import type { InventoryNode } from "@/lib/model/resources";
import { inSchedulerUnits } from "../../placement/capacity/needs";

/** A node, as groups see it. */
export interface GroupNode {
  name: string;
  labels: Record<string, string>;
  taints: Taint[];
  /** It is Ready, and not cordoned. */
  isOpen: boolean;
  /** In percent. Undefined while its size or its pods are unknown. */
  fullness?: number;
  /** Whether it has room for a pod that waits for a node, for each of those that the agent knows. */
  holds?: boolean[];
}

/** In the scheduler's units. */
export interface Load {
  cpu: number;
  memory: number;
  pods: number;
}

export function loadOf(list: Record<string, unknown>): Load {
  const { cpu = 0, memory = 0, pods = 0 } = list;
  const units = Object.fromEntries(inSchedulerUnits(parseAmounts({ cpu, memory, pods })));
  return { cpu: units.cpu ?? 0, memory: units.memory ?? 0, pods: units.pods ?? 0 };
}

export function fullnessOf(
  requested: Omit<Load, "pods">,
  allocatable: Omit<Load, "pods">,
): number | undefined {
  if (allocatable.cpu <= 0 || allocatable.memory <= 0) return undefined;
  // Multiplied first, so that a node at exactly the threshold is not a rounding error above it.
  return Math.max(
    (100 * requested.cpu) / allocatable.cpu,
    (100 * requested.memory) / allocatable.memory,
  );
}

export function groupNodeOf(node: InventoryNode): GroupNode {
  const { name, labels = {}, taints = [] } = node;
  const isOpen = node.ready === "True" && !node.unschedulable;
  return {
    name,
    labels,
    taints,
    isOpen,
    fullness: fullnessOf(loadOf(node.requested), loadOf(node.allocatable)),
  };
}
