import { z } from "zod";
import { condition } from "@/lib/model/kinds/fields";
import { drift, feed, health, listQuery, named, pageOf, problem, sortedBy } from "./common";
import { get } from "./endpoint";

export const WORK_CONDITIONS = ["Progressing", "Applied", "Available", "Degraded"] as const;

export const workRow = named.extend({
  /** Whether its objects are ready. The condition Available says only that they exist. */
  health,
  /** The first thing that keeps it from being ready; empty if nothing does. */
  message: z.string(),
  /** Absent if its hub namespace has none. */
  cluster: named.optional(),
  lastContact: z.string().optional(),
  /** All Unknown while the cluster is silent, and without those about an earlier spec. */
  conditions: z.array(condition),
  manifests: z.int(),
  paused: z.enum(["ManifestWork", "cluster"]).optional(),
  drifted: z.boolean(),
  deleting: z.boolean(),
  created: z.string().optional(),
});
export type WorkRow = z.output<typeof workRow>;

export const listWorks = get(
  "/api/works",
  listQuery.extend({
    health: health.optional(),
    /** A cluster's hub namespace. */
    namespace: z.string().optional(),
    sort: z.enum(["health", "name", "cluster", "created"]).default("health"),
  }),
  /** `foreign`: another system has defined the kind on this hub, so Berth reads none. */
  pageOf(workRow).and(z.object({ foreign: z.boolean() })),
  "read",
);

export const manifestRow = z.object({
  feed,
  health,
  message: z.string(),
  strategy: z.enum(["Update", "CreateOnly", "ServerSideApply", "ReadOnly"]),
  /** Why it would stay if the work were deleted, as far as the work itself decides that. */
  stays: z.enum(["Orphaned", "Preexisting"]).optional(),
  conditions: z.array(condition),
  feedback: z.array(z.object({ name: z.string(), value: z.string() })),
  drift: z.array(drift),
});
export type ManifestRow = z.output<typeof manifestRow>;

export const workDetail = workRow.extend({
  problems: z.array(problem),
  warnings: z.array(problem),
  propagation: z.string(),
  author: z.string().optional(),
  /** In the order of the spec; past one page, the least healthy first. */
  objects: pageOf(manifestRow),
});
export type WorkDetail = z.output<typeof workDetail>;

export const getWork = get(
  "/api/works/:namespace/:name",
  named.extend(sortedBy("name", "health").shape),
  workDetail,
  "read",
);

export const manifestDetail = manifestRow.extend({
  /** With Secret values masked. */
  yaml: z.string(),
});
export type ManifestDetail = z.output<typeof manifestDetail>;

/** `feed` is a feed key. */
export const getManifest = get(
  "/api/works/:namespace/:name/manifest",
  named.extend({ feed: z.string() }),
  manifestDetail,
  "read",
);
