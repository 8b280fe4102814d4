import { z } from "zod";
import { feed, named, overrideName, some } from "./common";
import { get, post } from "./endpoint";

/** What set a value. */
export const source = z.discriminatedUnion("type", [
  z.object({ type: z.literal("Feed") }),
  /** The divided count of replicas. */
  z.object({ type: z.literal("Placement") }),
  z.object({
    type: z.literal("Override"),
    override: overrideName,
    revision: z.string(),
    sequence: z.int(),
    priority: z.int(),
    /** The patch's name, or its place in the list. */
    patch: z.string(),
  }),
]);
export type Source = z.output<typeof source>;

/** A value that lost, as YAML, masked and shortened. Without a value, its source had removed the field. */
export const earlier = z.object({ source, value: z.string().optional() });
export type Earlier = z.output<typeof earlier>;

/** The lines of one field. A container's span is the line that opens it. */
export const blameSpan = z.object({
  /** A JSON Pointer. It goes on into a document that a Field patch has changed inside a string. */
  path: z.string(),
  /** From 1. */
  first: z.int(),
  last: z.int(),
  /** Absent for a container whose parts come from several sources. */
  source: source.optional(),
  /** The last first. */
  replaced: z.array(earlier),
  /** Fields and items that were taken out of this one. */
  removed: z.array(z.object({ path: z.string(), source, replaced: z.array(earlier) })),
});
export type BlameSpan = z.output<typeof blameSpan>;

export const blame = z.object({
  feed,
  cluster: named,
  /** As delivered, with Secret values masked. A chart has its Helm values under `values`. */
  yaml: z.string(),
  /**
   * In the order of the text; where two overlap, the later is the more exact. Lines that no span
   * covers are the feed's own, untouched.
   */
  spans: z.array(blameSpan),
});
export type Blame = z.output<typeof blame>;

/** `cluster` is `namespace/name`, and `feed` a feed key. */
const delivered = named.extend({ cluster: z.string(), feed: z.string() });

export const getBlame = get("/api/subscriptions/:namespace/:name/blame", delivered, blame, "read");

/** Where a feed is delivered. */
export const place = z.object({ subscription: named, cluster: named });
export type Place = z.output<typeof place>;

export const fieldAcross = z.object({
  /** Every delivery of the feed. Any two can be compared through their blame. */
  places: some(place),
  /** The fields that are not the same everywhere, with their number of values. */
  varying: some(z.object({ path: z.string(), values: z.int() })),
  /** For `path`: the most common value first. `value` is YAML, and absent where there is no such field. */
  groups: some(
    z.object({ value: z.string().optional(), sources: some(source), places: some(place) }),
  ),
});
export type FieldAcross = z.output<typeof fieldAcross>;

/** One feed across the fleet. `path` is a JSON Pointer. */
export const getFieldAcross = get(
  "/api/feeds/fields",
  feed.extend({ path: z.string().max(2000).optional() }),
  fieldAcross,
  "read",
);

/** Writes nothing: the answer is text for the editor. */
export const draftOverride = post(
  "/api/subscriptions/:namespace/:name/drafts",
  delivered.extend({
    /** The object that is delivered to `cluster`, edited. */
    yaml: z.string(),
    /** Other clusters of the Subscription that are to get the same edit, as `namespace/name`. */
    others: z.union([z.literal("all"), z.array(z.string())]).default([]),
    policy: z.enum(["ApplyNow", "ApplyLater"]).default("ApplyLater"),
  }),
  z.object({ yaml: z.string(), overrides: z.array(overrideName) }),
  "read",
);
