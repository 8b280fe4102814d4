import { groupBy, mostCommon } from "@/lib/model/collections";
import type { Replicas } from "../binding";
import type { Cluster } from "../cluster";
import type { Capacity } from "./capacity";
import type { Needs, Rejection } from "./needs";
import { fitOn, type Node } from "./nodes";
import { amountIn } from "./quota";

/** A cluster's room for one workload, and what bounds it. */
export interface RoomReport {
  /** Absent while it is unknown. */
  room?: number;
  /** The resource that runs out first, or what else ends the room: a few words, to count by. */
  limit: string;
  message: string;
}

export const REJECTED: Record<Rejection, string> = {
  NotSelected: "not selected by the pod",
  WrongArchitecture: "of an architecture that its images lack",
  NotReady: "not ready",
  Cordoned: "cordoned",
  Tainted: "tainted",
};

export function reportRoom(
  capacity: Capacity,
  cluster: Cluster,
  feed: string,
  own: Replicas,
): RoomReport {
  const outlook = capacity.outlook(cluster, own);
  const needs = capacity.needs(cluster, feed);
  if (!outlook || !needs)
    return {
      limit: "the capacity is unknown",
      message: "Its capacity is unknown, so it gains nothing.",
    };

  const { nodes, promised } = outlook;
  const usable = nodes.filter((node) => !needs.rejects(node));
  const room = capacity.room(cluster, feed, own);
  const { limit, detail } = limitOf(usable, needs, room);
  const sentences = [
    room > 0
      ? `Room for ${room} more${detail}.`
      : `No node fits${own.get(feed) ? " another" : " a"} replica${detail}.`,
    describeRulings(needs),
    describeNodes(nodes, needs),
    promised > 0 &&
      `This allows for ${promised === 1 ? "1 replica that is" : `${promised} replicas that are`} promised and not yet scheduled.`,
  ];
  return { room, limit, message: sentences.filter(Boolean).join(" ") };
}

function limitOf(usable: Node[], needs: Needs, room: number): { limit: string; detail: string } {
  if (usable.length === 0) return { limit: "no node may take the pod", detail: "" };
  const byResources = usable.reduce((total, node) => total + fitOn(node, needs), 0);
  if (needs.onePer && room < byResources) {
    return {
      limit: `each ${needs.onePer} has its replica`,
      detail: `: each ${needs.onePer} takes only one`,
    };
  }
  const [resource = "pods"] = mostCommon(usable.map((node) => scarcestOn(node, needs)));
  const wanted = needs.requests.find(([name]) => name === resource)?.[1] ?? 1;
  const most = usable.reduce((best, node) => Math.max(best, amountIn(node, resource)), 0);
  const name = resource === "pods" ? "pod slots" : resource;
  const [one, free] = [wanted, most].map((amount) => formatUnits(resource, amount, wanted));
  const limit = `${name} ran out`;
  if (resource === "pods")
    return { limit, detail: room > 0 ? " before pod slots run out" : ": no pod slot is free" };
  return {
    limit,
    detail:
      room > 0
        ? ` before ${name} runs out, at ${one} each`
        : `, by ${name}: one needs ${one}, and the most that a node has free is ${free}`,
  };
}

function scarcestOn(node: Node, { requests }: Needs): string {
  const fit = ([resource, amount]: [string, number]): number => amountIn(node, resource) / amount;
  return requests.reduce((a, b) => (fit(b) < fit(a) ? b : a))[0];
}

function describeRulings({ rulings = [] }: Needs): string {
  const sentences = [...groupBy(rulings, ({ rule }) => rule)].map(
    ([rule, same]) =>
      `The rule ${rule} sets the pod's ${same.map(({ field }) => field).join(" and ")}.`,
  );
  return sentences.join(" ");
}

function describeNodes(nodes: Node[], needs: Needs): string | false {
  if (nodes.length === 0) return "It has no nodes.";
  if (!nodes[0]?.labels) return "It has no inventory, so it counts as one node.";
  const rejected = [
    ...groupBy(
      nodes.flatMap((node) => needs.rejects(node) ?? []),
      (rejection) => rejection,
    ).values(),
  ];
  const counts = rejected.map(
    (group) => `${group.length} ${group.length === 1 ? "is" : "are"} ${REJECTED[group[0]]}`,
  );
  return counts.length > 0 && `Of its ${nodes.length} nodes, ${counts.join(" and ")}.`;
}

/** CPU is given in the unit of the `request` that it is compared with. */
function formatUnits(resource: string, amount: number, request: number): string {
  if (resource === "cpu") return request % 1000 === 0 ? `${amount / 1000}` : `${amount}m`;
  const isBytes = /^(memory|ephemeral-storage|hugepages-.*)$/.test(resource);
  const [suffix, size] =
    !isBytes || amount < 2 ** 20 ? ["", 1] : amount < 2 ** 30 ? ["Mi", 2 ** 20] : ["Gi", 2 ** 30];
  return `${Math.floor((amount / size) * 100) / 100}${suffix}`;
}
