import { z } from "zod";
import { feed, health, listQuery, named, some } from "./common";
import { get } from "./endpoint";

export const SEARCHED = [
  "subscriptions",
  "clusters",
  "works",
  "feeds",
  "overrides",
  "rollouts",
  "approvals",
  "grants",
  "groups",
  "rules",
  "nodes",
] as const;
export type Searched = (typeof SEARCHED)[number];

export const hit = z.object({
  /** For a waiting revision, its override. */
  object: feed,
  health: health.optional(),
  /** For what lives in a member. */
  cluster: named.optional(),
  revision: z.string().optional(),
  /** The words are its whole name. */
  exact: z.boolean(),
});
export type Hit = z.output<typeof hit>;

/** The best few objects of each kind whose kind and name have the words of `q`, and whose labels fit its selector. */
export const search = get(
  "/api/search",
  listQuery.pick({ q: true }),
  /** The kind with the best hit first. */
  z.object({ groups: z.array(z.object({ type: z.enum(SEARCHED), hits: some(hit) })) }),
  "read",
);
