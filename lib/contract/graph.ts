import { z } from "zod";
import { feed, health, named, overrideName, pageOf, paging } from "./common";
import { get } from "./endpoint";

/** One feed, override or cluster. An override that is Idle changes nothing that this Subscription delivers. */
export const graphMember = z.object({
  state: z.enum([...health.options, "Missing", "Released", "Waiting", "Idle"]),
  feed: feed.optional(),
  override: overrideName.optional(),
  cluster: named.optional(),
  /** For an override whose latest revision waits for an approval: that revision. */
  waiting: z.string().optional(),
});
export type GraphMember = z.output<typeof graphMember>;

/** Members that are alike, and so have the state of `first`. */
export const graphNode = z.object({
  id: z.string(),
  first: graphMember,
  count: z.int(),
  /** The kind of its members, if they share one. */
  kind: z.string().optional(),
});
export type GraphNode = z.output<typeof graphNode>;

/** The ids of the two nodes that have no members. */
export const ROOT_NODE = "subscription";
export const UNCHANGED_NODE = "unchanged";

export const graph = z.object({
  health,
  feeds: z.array(graphNode),
  overrides: z.array(graphNode),
  clusters: z.array(graphNode),
  /** From left to right. A feed reaches a cluster through an override, or through the node `unchanged`. */
  edges: z.array(z.object({ from: z.string(), to: z.string() })),
  excluded: z.int(),
  /** Of the node that was asked for, if there still is one. */
  members: pageOf(graphMember).optional(),
});
export type Graph = z.output<typeof graph>;

/** Each column is folded to a dozen nodes at most. The paging is over the members of `node`. */
export const getGraph = get(
  "/api/subscriptions/:namespace/:name/graph",
  named.extend(paging.shape).extend({ node: z.string().max(100).optional() }),
  graph,
  "read",
);
