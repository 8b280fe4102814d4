import { z } from "zod";
import { listQuery, named, pageOf, paging, sortedBy } from "./common";
import { get } from "./endpoint";

/** The hub has no way to the member, by design. A member that fails to answer is an error instead. */
export const outOfReach = z.object({ outOfReach: z.string() });
export type OutOfReach = z.output<typeof outOfReach>;

export const segment = z
  .string()
  .max(253)
  .regex(/^(?!\.\.?$)[^/%]+$/, "is not a valid name");

/** So many objects are read to sort a list. */
export const SORTED_AT_MOST = 1000;

/** A page of a list that an API server keeps. `after` is the `next` of the page before. */
export const servedPage = z.object({
  size: paging.shape.size,
  after: z.string().max(4000).optional(),
  /** A field of the rows, or a column's title. Without it, they go by namespace and name. */
  sort: z.string().max(253).optional(),
  order: listQuery.shape.order,
});
export type ServedPage = z.output<typeof servedPage>;

export const servedPageEnd = z.object({
  next: z.string().optional(),
  /** There are more objects than were sorted, and those are on no page. */
  partial: z.boolean(),
});

export const liveKind = z.object({
  apiVersion: z.string().regex(/^([a-z0-9][-a-z0-9.]*\/)?[a-z0-9]+$/, "is not a valid apiVersion"),
  kind: segment,
});
export type LiveKind = z.output<typeof liveKind>;

/** `namespace` and `name` are the cluster's, so the object's are `in` and `object`. */
const scope = named.extend({ in: segment.optional() });

export const listLiveKinds = get(
  "/api/clusters/:namespace/:name/live/kinds",
  named,
  outOfReach.or(
    z.object({
      kinds: z.array(liveKind.extend({ namespaced: z.boolean() })),
      /** From the inventory, so perhaps not all. */
      namespaces: z.array(z.string()),
    }),
  ),
  "reachMembers",
);

export const liveRow = z.object({
  namespace: z.string().optional(),
  name: z.string(),
  created: z.string().optional(),
  /** Berth delivered it. */
  delivered: z.boolean(),
  /** One for each column. */
  cells: z.array(z.string()),
});
export type LiveRow = z.output<typeof liveRow>;

/** The columns are those of kubectl. */
export const listLiveObjects = get(
  "/api/clusters/:namespace/:name/live/objects",
  scope.extend({
    ...liveKind.shape,
    /** A label selector, which the member applies. */
    selector: z.string().max(500).optional(),
    ...servedPage.shape,
  }),
  outOfReach.or(
    servedPageEnd.extend({
      namespaced: z.boolean(),
      columns: z.array(z.string()),
      rows: z.array(liveRow),
    }),
  ),
  "reachMembers",
);

export const liveEvent = z.object({
  id: z.string(),
  warning: z.boolean(),
  reason: z.string(),
  message: z.string(),
  count: z.int(),
  last: z.string().optional(),
  object: z.object({
    apiVersion: z.string(),
    kind: z.string(),
    namespace: z.string().optional(),
    name: z.string(),
  }),
});
export type LiveEvent = z.output<typeof liveEvent>;

export const getLiveObject = get(
  "/api/clusters/:namespace/:name/live/object",
  scope.extend({ ...liveKind.shape, object: segment }),
  outOfReach.or(
    z.object({
      /** With Secrets masked. Absent if the member says that there is no such object. */
      yaml: z.string().optional(),
      /** The latest first. Absent if they may not be read. */
      events: z.array(liveEvent).optional(),
    }),
  ),
  "reachMembers",
);

export const listLiveEvents = get(
  "/api/clusters/:namespace/:name/live/events",
  scope.extend({
    ...sortedBy("last", "reason", "object", "count").shape,
    type: z.enum(["Warning", "Normal"]).optional(),
  }),
  outOfReach.or(
    z.object({
      /** The latest first. */
      events: pageOf(liveEvent),
      /** The member has more than were read. */
      partial: z.boolean(),
    }),
  ),
  "reachMembers",
);
