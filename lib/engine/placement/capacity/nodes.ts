import { oncePerObject, sum } from "@/lib/model/collections";
import { parseAmounts } from "@/lib/model/quantity";
import type { ClusterInventory } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import type { Cluster } from "../cluster";
import { HOSTNAME, inSchedulerUnits, type Needs, type NodeFacts } from "./needs";

/** No workload has more replicas, so more room than this changes nothing. */
export const MOST_ROOM = 2 ** 31 - 1;

export interface Node extends NodeFacts {
  /** In the scheduler's units. */
  free: ReadonlyMap<string, number>;
}

function unitsOf(list: Record<string, unknown>): Map<string, number> {
  return new Map(inSchedulerUnits(parseAmounts(list)));
}

export const nodesOf = oncePerObject(({ spec }: ClusterInventory): Node[] =>
  spec.nodes.map(
    ({ name, ready, unschedulable = false, labels = {}, taints = [], allocatable, requested }) => {
      const free = unitsOf(allocatable);
      for (const [resource, amount] of unitsOf(requested))
        free.set(resource, (free.get(resource) ?? 0) - amount);
      return { name, ready: ready === "True", cordoned: unschedulable, labels, taints, free };
    },
  ),
);

/** A cluster without an inventory counts as one node. Undefined if it has not reported its size either. */
export const standInFor = oncePerObject(({ name, allocatable }: Cluster): Node[] | undefined => {
  if (!allocatable) return undefined;
  const free = unitsOf({ pods: MOST_ROOM, ...allocatable });
  return [{ name, ready: true, cordoned: false, taints: [], free }];
});

/** How many replicas a node's free resources hold. */
export function fitOn(node: Node, needs: Needs): number {
  let fit = Infinity;
  for (const [resource, amount] of needs.requests)
    fit = Math.min(fit, (node.free.get(resource) ?? 0) / amount);
  return fit >= 1 && !needs.rejects(node) ? Math.floor(fit) : 0;
}

/** `running`: the workload's replicas in this cluster, each of which may close a domain to more. */
export function roomOn(nodes: Node[], needs: Needs, running: number): number {
  const { onePer } = needs;
  let room = 0;
  if (onePer === undefined || !nodes[0]?.labels) {
    for (const node of nodes) room += fitOn(node, needs);
    return Math.min(room, MOST_ROOM);
  }
  const open = nodes.filter((node) => fitOn(node, needs) > 0);
  const domains = new Set(
    open.map(({ name, labels }) => (onePer === HOSTNAME ? name : labelOf(labels, onePer))),
  );
  return Math.max(0, domains.size - running);
}

/**
 * The nodes after some replicas have been scheduled, as far as they fit. Like the scheduler by
 * default, it takes the emptiest node each time.
 */
export function afterScheduling(nodes: Node[], needs: Needs, replicas: number): Node[] {
  const most = needs.onePer !== undefined && nodes[0]?.labels ? 1 : MOST_ROOM;
  const taken = skim(
    nodes.map((node) => Math.min(fitOn(node, needs), most)),
    replicas,
  );
  return nodes.map((node, index) => {
    const count = taken[index];
    if (!count) return node;
    const free = new Map(node.free);
    for (const [resource, amount] of needs.requests)
      free.set(resource, (free.get(resource) ?? 0) - amount * count);
    return { ...node, free };
  });
}

/** Takes units off the highest piles, and tells how many came off each. */
function skim(piles: number[], units: number): number[] {
  const above = (level: number): number[] => piles.map((pile) => Math.max(0, pile - level));
  let [tooLow, level] = [-1, piles.reduce((a, b) => Math.max(a, b), 0)];
  while (level - tooLow > 1) {
    const middle = Math.floor((level + tooLow) / 2);
    if (sum(above(middle)) <= units) level = middle;
    else tooLow = middle;
  }
  let rest = level > 0 ? units - sum(above(level)) : 0;
  return above(level).map(
    (count, index) => count + ((piles[index] ?? 0) >= level && rest-- > 0 ? 1 : 0),
  );
}
