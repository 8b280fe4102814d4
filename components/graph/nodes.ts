import type { State } from "@/components/status/status";
import { type Params, urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import {
  type Graph,
  type GraphMember,
  type GraphNode,
  ROOT_NODE,
  UNCHANGED_NODE,
} from "@/lib/contract/graph";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

/** A node as it is drawn. A folded one has `params`, which open the list of its members. */
export interface Box {
  id: string;
  title: string;
  detail: string;
  state?: State;
  href?: string;
  params?: Params;
}

export interface GraphColumn {
  title: string;
  boxes: Box[];
}

export const STATE_WORDS: Partial<Record<State, string>> = {
  Released: "In use",
  Idle: "Not in use",
};

export function memberView(member: GraphMember): { title: string; detail: string; href: string } {
  const { feed, override, cluster, waiting } = member;
  if (feed) return { title: keyOf(feed), detail: feed.kind, href: urls.feed(feed) };
  if (override) {
    const href = waiting ? urls.approval(waiting) : urls.override(override);
    return { title: keyOf(override), detail: override.kind, href };
  }
  const named = cluster as Named;
  return { title: named.name, detail: "", href: urls.cluster(named) };
}

function boxOf({ id, first, count, kind }: GraphNode, noun: string): Box {
  const own = { id, state: first.state, ...memberView(first) };
  if (count === 1) return own;
  const title = noun === "feed" && kind ? `${count} × ${kind}` : counted(count, kind ?? noun);
  return {
    id,
    state: first.state,
    title,
    detail: `${own.title}, …`,
    params: { node: id, page: "" },
  };
}

export function columnsOf(app: Named, graph: Graph): GraphColumn[] {
  const root = { id: ROOT_NODE, title: keyOf(app), detail: "", state: graph.health };
  const unchanged = { id: UNCHANGED_NODE, title: "No override", detail: "Delivered as stored" };
  const overrides = graph.overrides.map((node) => boxOf(node, "override"));
  if (graph.edges.some(({ to }) => to === UNCHANGED_NODE)) overrides.push(unchanged);
  // What tells one stack of clusters from another is the overrides that it gets.
  const clusters = graph.clusters.map((node) => {
    const gets = overrides.filter(
      ({ id, state }) => state && graph.edges.some(({ from, to }) => from === id && to === node.id),
    );
    const detail = gets.map(({ title }) => title).join(", ") || "no override";
    return { ...boxOf(node, "cluster"), ...(node.count > 1 && { detail }) };
  });
  return [
    { title: "Subscription", boxes: [{ ...root, href: urls.subscription(app) }] },
    { title: "Feeds", boxes: graph.feeds.map((node) => boxOf(node, "feed")) },
    { title: "Overrides", boxes: overrides },
    { title: "Clusters", boxes: clusters },
  ];
}

/** A node, all that leads to it, and all that it leads to. */
export function pathsThrough(id: string, edges: Graph["edges"]): Set<string> {
  const [left, right] = [new Set([id]), new Set([id])];
  // A Set's loop also visits what is added during it.
  for (const node of left) for (const { from, to } of edges) if (to === node) left.add(from);
  for (const node of right) for (const { from, to } of edges) if (from === node) right.add(to);
  return new Set([...left, ...right]);
}

/** Up and down stay in the column. Left and right follow an edge, if there is one. */
export function neighbour(
  id: string,
  key: string,
  columns: GraphColumn[],
  edges: Graph["edges"],
): Box | undefined {
  const at = columns.findIndex(({ boxes }) => boxes.some((box) => box.id === id));
  const own = columns[at]?.boxes ?? [];
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (down) return own[own.findIndex((box) => box.id === id) + down];
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const next = (across && columns[at + across]?.boxes) || [];
  const joined = pathsThrough(id, edges);
  return next.find((box) => joined.has(box.id)) ?? next[0];
}
