import { oncePerObject, sum } from "@/lib/model/collections";
import type { Taint } from "@/lib/model/kinds/fields";
import { PACK_LEFT_PREFIX } from "@/lib/model/node-marks";
import { parseAmounts } from "@/lib/model/quantity";
import type { ClusterInventory } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import type { Cluster } from "../cluster";
import { skim } from "../skim";
import { amountIn, amountsIn, less, type Quota, quotaOf, timesIn } from "./quota";
import { HOSTNAME, inSchedulerUnits, type Needs, type NodeFacts } from "./needs";

/** No workload has more replicas, so more room than this changes nothing. */
const MOST_ROOM = 2 ** 31 - 1;

export interface Node extends NodeFacts, Quota {
  /** The workloads that keep their replicas apart and have one here. */
  apart: readonly string[];
}

function unitsOf(list: Record<string, unknown>): Map<string, number> {
  return new Map(inSchedulerUnits(parseAmounts(list)));
}

const NONE: never[] = [];

/** Every node gets one shape, and its free resources in place: a decision reads them all. */
function nodeWith(facts: NodeFacts, free: Quota, apart: readonly string[]): Node {
  const { name, ready, cordoned, labels, taints } = facts;
  const { cpu, memory, pods, others } = free;
  return { name, ready, cordoned, labels, taints, apart, cpu, memory, pods, others };
}

/** PackLeft lifts its taints as other nodes fill, so they take no room away. */
function lasting(taints: Taint[]): Taint[] {
  return taints.some(isPacking) ? taints.filter((taint) => !isPacking(taint)) : taints;
}

function isPacking({ key }: Taint): boolean {
  return key.startsWith(PACK_LEFT_PREFIX);
}

export const nodesOf = oncePerObject(({ spec }: ClusterInventory): Node[] =>
  spec.nodes.map((node) => {
    const { name, unschedulable = false, labels = {}, taints = NONE, apart = NONE } = node;
    const free = unitsOf(node.allocatable);
    for (const [resource, amount] of unitsOf(node.requested))
      free.set(resource, (free.get(resource) ?? 0) - amount);
    const facts = {
      name,
      ready: node.ready === "True",
      cordoned: unschedulable,
      labels,
      taints: lasting(taints),
    };
    return nodeWith(facts, quotaOf(free), apart);
  }),
);

/** A cluster without an inventory counts as one node. Undefined if it has not reported its size either. */
export const standInFor = oncePerObject(({ name, allocatable }: Cluster): Node[] | undefined => {
  if (!allocatable) return undefined;
  const free = unitsOf({ pods: MOST_ROOM, ...allocatable });
  return [nodeWith({ name, ready: true, cordoned: false, taints: NONE }, quotaOf(free), NONE)];
});

/** How many replicas a node's free resources hold. */
export function fitOn(node: Node, needs: Needs): number {
  const fit = timesIn(node, needs.quota);
  return fit >= 1 && !needs.rejects(node) ? fit : 0;
}

/** A stand-in has no labels, and so no domains to keep replicas apart in. */
function keepsApart(nodes: Node[], needs: Needs): needs is Needs & { onePer: string } {
  return needs.onePer !== undefined && nodes[0]?.labels !== undefined;
}

/** How many replicas each node takes. Where a domain takes only one, its first node that has room does. */
function fitsOn(nodes: Node[], needs: Needs): number[] {
  if (!keepsApart(nodes, needs))
    return nodes.map((node) => Math.min(fitOn(node, needs), MOST_ROOM));
  const { onePer, identity } = needs;
  const domainOf = ({ name, labels }: Node): string | undefined =>
    onePer === HOSTNAME ? name : labelOf(labels, onePer);
  const taken = new Set(nodes.filter(({ apart }) => apart.includes(identity)).map(domainOf));
  return nodes.map((node) =>
    Number(
      fitOn(node, needs) > 0 && !taken.has(domainOf(node)) && Boolean(taken.add(domainOf(node))),
    ),
  );
}

/** `running`: the workload's replicas in this cluster. One whose node is not known may close any domain. */
export function roomOn(nodes: Node[], needs: Needs, running: number): number {
  if (keepsApart(nodes, needs)) return roomApart(nodes, needs, running);
  let room = 0;
  for (const node of nodes) room += fitOn(node, needs);
  return Math.min(room, MOST_ROOM);
}

function roomApart(nodes: Node[], needs: Needs, running: number): number {
  const located = nodes.filter(({ apart }) => apart.includes(needs.identity)).length;
  return Math.max(0, sum(fitsOn(nodes, needs)) - Math.max(0, running - located));
}

/**
 * The nodes after some replicas have been scheduled, as far as they fit. Like the scheduler by
 * default, it takes the emptiest node each time.
 */
export function afterScheduling(nodes: Node[], needs: Needs, replicas: number): Node[] {
  const taken = skim(fitsOn(nodes, needs), replicas);
  return nodes.map((node, index) => {
    const count = taken[index];
    if (!count) return node;
    const apart = needs.onePer === undefined ? node.apart : [...node.apart, needs.identity];
    return nodeWith(node, less(node, needs.quota, count), apart);
  });
}

/** The nodes, less the resources of some replicas, from wherever they are free. */
export function afterDraining(nodes: Node[], needs: Needs, replicas: number): Node[] {
  const owed = new Map(needs.requests.map(([resource, amount]) => [resource, amount * replicas]));
  const drain = (node: Node, resource: string): number => {
    const taken = Math.max(0, Math.min(amountIn(node, resource), owed.get(resource) ?? 0));
    owed.set(resource, (owed.get(resource) ?? 0) - taken);
    return -taken;
  };
  return nodes.map((node) =>
    needs.rejects(node) ? node : withFree(node, needs, (resource) => drain(node, resource)),
  );
}

function withFree(
  node: Node,
  { requests }: Needs,
  change: (resource: string, amount: number) => number,
): Node {
  const free = amountsIn(node);
  for (const [resource, amount] of requests)
    free.set(resource, (free.get(resource) ?? 0) + change(resource, amount));
  return nodeWith(node, quotaOf(free), node.apart);
}
