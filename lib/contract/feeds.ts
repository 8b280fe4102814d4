import { z } from "zod";
import { feed, health, listQuery, named, overrideName, pageOf, problem, some } from "./common";
import { get } from "./endpoint";

export const feedRow = z.object({
  feed,
  /** A Subscription names it, but no such object is stored. */
  missing: z.boolean(),
  subscriptions: some(named.extend({ health })),
  overrides: some(overrideName),
  author: z.string().optional(),
  created: z.string().optional(),
});
export type FeedRow = z.output<typeof feedRow>;

export const listFeeds = get(
  "/api/feeds",
  listQuery.extend({ sort: z.enum(["name", "kind", "subscriptions", "created"]).default("name") }),
  pageOf(feedRow),
  "read",
);

export const feedDetail = feedRow.extend({ warnings: z.array(problem) });
export type FeedDetail = z.output<typeof feedDetail>;

export const getFeed = get("/api/feeds/one", feed, feedDetail, "read");

/**
 * What a user wrote, for reading and editing: a feed, a Subscription, an override or a cluster.
 * Secret values are masked, and a mask that is sent back keeps the stored value.
 */
export const getSource = get("/api/source", feed, z.object({ yaml: z.string() }), "read");
