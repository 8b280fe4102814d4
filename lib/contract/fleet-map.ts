import { z } from "zod";
import { listQuery, named, pageOf, some } from "./common";
import { get } from "./endpoint";

export const COLOURS = ["health", "load", "revision"] as const;

/** The lower bounds of the shades `Load90` to `Load0`, in percent of CPU or memory, whichever is fuller. */
export const LOAD_STEPS = [90, 75, 50, 25, 0];

/** The fleet map's colours, as a filter of the list of clusters. */
export const shading = z.object({
  /** Health, if it is absent. */
  colour: z.enum(COLOURS).optional(),
  /** A Subscription, as `namespace/name`. Health and revision are then its own on each cluster. */
  app: z.string().max(500).optional(),
  /** A health, Paused, Maintenance, NotPlaced, Updating, `Load<step>` or `Revision<number>`. */
  shade: z.string().max(50).optional(),
});
export type Shading = z.output<typeof shading>;

/** In place of a label key, for one group of all clusters. */
export const UNGROUPED = "-";

/** The most pressing first. */
const counts = z.array(z.object({ shade: z.string(), count: z.int() }));
export type ShadeCounts = z.output<typeof counts>;

/** A cluster. Its namespace is left out if it is the same as its name. */
export const tile = named.partial({ namespace: true }).extend({ shade: z.string() });
export type Tile = z.output<typeof tile>;

export const mapGroup = z.object({
  /** Absent for the clusters that lack the label. */
  value: z.string().optional(),
  counts,
  /** The most pressing first, then by name. */
  tiles: some(tile),
});
export type MapGroup = z.output<typeof mapGroup>;

export const fleetMap = z.object({
  /** The label and the Subscription that were asked for, or else chosen. */
  by: z.string(),
  app: z.string().optional(),
  /** That Subscription's latest revision. */
  latest: z.int().optional(),
  counts,
  /** By value; past one page, those with the most pressing cluster first. */
  groups: pageOf(mapGroup),
  /** What to offer: the most used label keys, and the most widely placed Subscriptions. */
  keys: z.array(z.string()),
  apps: z.array(z.string()),
});
export type FleetMap = z.output<typeof fleetMap>;

/** Every cluster that fits `q`, grouped by the label `by`. Counts are always whole; tiles are bounded. */
export const getFleetMap = get(
  "/api/clusters/map",
  listQuery.pick({ q: true, page: true }).extend({
    ...shading.omit({ shade: true }).shape,
    by: z.string().min(1).max(317).optional(),
  }),
  fleetMap,
  "read",
);
