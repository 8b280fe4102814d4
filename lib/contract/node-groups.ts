import { z } from "zod";
import { PACK_STATES } from "@/lib/model/node-marks";
import { feed, health, listQuery, named, pageOf, some } from "./common";
import { get, post } from "./endpoint";

export const nodeTile = z.object({
  name: z.string(),
  /** In percent. Absent if its size is unknown. */
  fullness: z.number().optional(),
  pack: z.enum(PACK_STATES).optional(),
  closed: z.enum(["Not ready", "Cordoned"]).optional(),
});
export type NodeTile = z.output<typeof nodeTile>;

export const assignmentView = z.object({
  name: z.string(),
  isDefault: z.boolean(),
  wanted: z.int(),
  /** The effect of its taint, if it has one. */
  effect: z.string().optional(),
  /** Present under PackLeft. */
  fullPercent: z.int().optional(),
  /** The fullest first. */
  nodes: some(nodeTile),
});
export type AssignmentView = z.output<typeof assignmentView>;

/** One group on one cluster. */
export const groupRow = z.object({
  name: z.string(),
  cluster: named,
  health,
  message: z.string(),
  matched: z.int(),
  assignments: z.array(assignmentView),
  /** The hub object to edit, if the hub delivers the group. */
  source: feed.optional(),
});
export type GroupRow = z.output<typeof groupRow>;

export const listGroups = get(
  "/api/nodes/groups",
  listQuery.extend({
    health: health.optional(),
    /** As `namespace/name`. */
    cluster: z.string().optional(),
    sort: z.enum(["health", "name", "cluster"]).default("health"),
  }),
  /** `unserved`: the clusters on which Berth carries out no groups. */
  pageOf(groupRow).and(
    z.object({ unserved: some(z.object({ cluster: z.string(), message: z.string() })) }),
  ),
  "readFleet",
);

export const groupDetail = groupRow.extend({
  yaml: z.string(),
  selector: z.string(),

  /** The nodes in no assignment, with the reason. */
  outside: z.array(
    z.object({ why: z.enum(["Left over", "Protected", "Not matched"]), nodes: some(nodeTile) }),
  ),
  /** Nodes that the cluster's inventory leaves out, for its size. */
  omitted: z.int(),
});
export type GroupDetail = z.output<typeof groupDetail>;

export const getGroup = get(
  "/api/clusters/:namespace/:name/groups/:group",
  named.extend({ group: z.string() }),
  groupDetail,
  "readFleet",
);

/** What a group's creation, edit or deletion would do on one cluster. */
export const groupImpact = z.object({
  cluster: z.string(),
  group: z.string(),
  assignments: z.array(
    z.object({ name: z.string(), wanted: z.int(), before: z.int(), after: z.int() }),
  ),
  /** Each side is the assignment with its taint and its PackLeft state, in words. */
  nodes: some(z.object({ name: z.string(), before: z.string(), after: z.string() })),
  evictions: some(named.extend({ node: z.string(), afterSeconds: z.int() })),
  /** Why the nodes or the evictions are not known, or not all of them. */
  unknown: z.string().optional(),
});
export type GroupImpact = z.output<typeof groupImpact>;

export const policyChange = named.extend({
  action: z.enum(["apply", "delete"]),
  /** One node-level object. */
  yaml: z.string().max(1_048_576),
});

export const policyPreview = z.object({
  id: z.string(),
  object: feed,
  action: z.enum(["Create", "Update", "Unchanged", "Delete"]),
  before: z.string().optional(),
  after: z.string().optional(),
  group: groupImpact.optional(),
});
export type PolicyPreview = z.output<typeof policyPreview>;

export const previewPolicy = post(
  "/api/clusters/:namespace/:name/policies/previews",
  policyChange,
  policyPreview,
  "reachMembers",
);

/** Writes to the member itself. It fails if the object has changed since the preview. */
export const writePolicy = post(
  "/api/clusters/:namespace/:name/policies",
  policyChange.extend({ previewId: z.string() }),
  policyPreview,
  "reachMembers",
);
