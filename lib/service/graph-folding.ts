import { type GraphMember, type GraphNode, ROOT_NODE, UNCHANGED_NODE } from "@/lib/contract/graph";
import { groupBy } from "@/lib/model/collections";
import { digest } from "@/lib/model/digest";

/** A member, with the keys of those on its left that lead to it. */
export interface Vertex {
  key: string;
  member: GraphMember;
  from: string[];
}

export interface Unfolded {
  feeds: Vertex[];
  overrides: Vertex[];
  /** The keys of the feeds that reach some cluster with no override. */
  unchanged: string[];
  clusters: Vertex[];
}

export interface Fold extends GraphNode {
  members: GraphMember[];
}

export interface Folded {
  feeds: Fold[];
  overrides: Fold[];
  clusters: Fold[];
  edges: { from: string; to: string }[];
}

export const MOST_NODES = 12;

/** What the members of one node share, besides their state. */
type Likeness = (vertex: Vertex) => unknown;

function kindOf({ feed, override }: GraphMember): string | undefined {
  return (override ?? feed)?.kind;
}

/** The finest grouping that fits. States alone always do, since there are few. */
function grouped(vertices: Vertex[], likenesses: Likeness[]): Map<string, [Vertex, ...Vertex[]]> {
  for (const likeness of likenesses) {
    const groups = groupBy(vertices, (each) => JSON.stringify([each.member.state, likeness(each)]));
    if (groups.size <= MOST_NODES) return groups;
  }
  return groupBy(vertices, ({ member }) => member.state);
}

/** Folds each column, from left to right, no further than it takes to fit. */
export function fold({ feeds, overrides, unchanged, clusters }: Unfolded): Folded {
  const nodeOf = new Map([ROOT_NODE, UNCHANGED_NODE].map((id) => [id, id]));
  const edges: Folded["edges"] = [];
  const nodesOf = (keys: string[]): string[] =>
    [...new Set(keys.flatMap((key) => nodeOf.get(key) ?? []))].sort();
  const join = (keys: string[], to: string): void =>
    void edges.push(...nodesOf(keys).map((from) => ({ from, to })));

  function column(name: string, vertices: Vertex[], likenesses: Likeness[]): Fold[] {
    return [...grouped(vertices, [({ key }) => key, ...likenesses])].map(([shared, group]) => {
      // It outlasts changes to the node's members, so that a link to it goes on working.
      const id = `${name}-${digest(shared, 10)}`;
      for (const { key } of group) nodeOf.set(key, id);
      join(
        group.flatMap(({ from }) => from),
        id,
      );
      const members = group.map(({ member }) => member);
      const first = group[0].member;
      const kind = members.every((each) => kindOf(each) === kindOf(first)) && kindOf(first);
      return { id, first, count: members.length, kind: kind || undefined, members };
    });
  }

  const overridden = new Set(overrides.flatMap(({ from }) => from));
  const feedNodes = column("feeds", feeds, [
    ({ key, member }) => (overridden.has(key) ? key : kindOf(member)),
    ({ key }) => overridden.has(key) && key,
    ({ member }) => kindOf(member),
  ]);
  join(unchanged, UNCHANGED_NODE);
  const overrideNodes = column("overrides", overrides, [
    ({ key, member, from }) => (kindOf(member) === "Globalization" ? key : nodesOf(from)),
    ({ member, from }) => [kindOf(member), nodesOf(from)],
    ({ member }) => kindOf(member),
  ]);
  const clusterNodes = column("clusters", clusters, [
    ({ from }) => nodesOf(from),
    ({ from }) => from.some((key) => key !== UNCHANGED_NODE),
  ]);
  return { feeds: feedNodes, overrides: overrideNodes, clusters: clusterNodes, edges };
}
