import { z } from "zod";
import {
  excludedCluster,
  feed,
  health,
  inputIssue,
  listQuery,
  named,
  overrideName,
  problem,
  some,
  strategy,
} from "./common";
import { get, post } from "./endpoint";
import { shading } from "./fleet-map";
import { groupImpact } from "./node-groups";
import { rolloutOutlook, rolloutRow } from "./rollouts";

/** One change to one object, on all the clusters that get exactly this change. */
export const objectChange = z.object({
  feed,
  /** Leave: Berth lets go of the object, but it stays. Skip: a work's strategy keeps the change from it. */
  action: z.enum(["Delete", "Leave", "Create", "Update", "Skip"]),
  /** Running pods are replaced. */
  restarts: z.boolean(),
  /** Such as why an object is left behind. */
  note: z.string().optional(),
  clusters: some(z.string()),
  /** The whole objects as YAML, with Secret values masked. They may differ outside the change. */
  variants: some(
    z.object({
      clusters: some(z.string()),
      before: z.string().optional(),
      after: z.string().optional(),
    }),
  ),
});
export type ObjectChange = z.output<typeof objectChange>;

export const clusterImpact = named.extend({
  /** Held: a problem keeps the cluster as it is. */
  change: z.enum(["Removed", "Held", "Added", "Changed", "Unchanged"]),
  note: z.string().optional(),
  /** For each workload. `before` is absent where it is new, `after` where it leaves. */
  replicas: z.array(z.object({ feed, before: z.int().optional(), after: z.int().optional() })),
});
export type ClusterImpact = z.output<typeof clusterImpact>;

export const subscriptionImpact = named.extend({
  strategy,
  /** Removals first. */
  clusters: some(clusterImpact),
  excluded: some(excludedCluster),
  /** Deletions first. */
  changes: some(objectChange),
  /** Absent if the change goes everywhere at once. */
  rollout: rolloutOutlook.optional(),
  /** Waiting override revisions that this change would release. */
  ridingAlong: some(z.object({ override: overrideName, sequence: z.int() })),
  problems: some(problem),
  warnings: some(problem),
});
export type SubscriptionImpact = z.output<typeof subscriptionImpact>;

export const workImpact = named.extend({
  /** The cluster's name. Absent if the work's hub namespace has none. */
  cluster: z.string().optional(),
  change: clusterImpact.shape.change,
  /** Deletions first. */
  changes: some(objectChange),
  problems: some(problem),
  warnings: some(problem),
});
export type WorkImpact = z.output<typeof workImpact>;

/** What something would do to the fleet. */
export const impact = z.object({
  /** Differs whenever anything that the impact says differs. */
  id: z.string(),
  /** Distinct clusters. `touched` counts those on which anything changes. */
  reach: z.object({
    touched: z.int(),
    removed: z.int(),
    held: z.int(),
    added: z.int(),
    changed: z.int(),
    unchanged: z.int(),
  }),
  /** Running pods are replaced somewhere. */
  restarts: z.boolean(),
  /** How many problems there are, in all Subscriptions and works. */
  problems: z.int(),
  /** Those with deletions first. */
  subscriptions: some(subscriptionImpact),
  works: some(workImpact),
  /** What its NodeAssignmentGroups would do to nodes. Only a preview asks for this. */
  groups: some(groupImpact).optional(),
});
export type Impact = z.output<typeof impact>;

/** One write to the hub. A feed is named as itself, not as its Manifest. */
export const hubChange = z.object({
  object: feed,
  /** Absent: asked to be deleted, but not there. */
  action: z.enum(["Delete", "Create", "Update", "Unchanged", "Absent"]),
});
export type HubChange = z.output<typeof hubChange>;

export const preview = z.object({
  id: z.string(),
  hub: some(hubChange.extend({ before: z.string().optional(), after: z.string().optional() })),
  /** What happens at once. */
  impact,
  /** Override revisions that would wait for an approval, and what that approval would do. */
  waiting: some(z.object({ override: overrideName, deleted: z.boolean(), impact })),
  warnings: z.array(problem),
  /** Mistakes in the files that only planning shows. While there is one, nothing can be applied. */
  blockers: z.array(inputIssue),
  /** Why this user could not commit it. */
  forbidden: z.string().optional(),
});
export type Preview = z.output<typeof preview>;

const files = z.array(z.object({ name: z.string().max(1000), text: z.string() }));

/** Every row of a list that fits its filters, on whichever page. */
export const matching = z.object({
  list: z.enum(["clusters", "subscriptions", "works", "feeds", "overrides", "rollouts"]),
  q: listQuery.shape.q,
  /** For clusters, Subscriptions and works. */
  health: health.optional(),
  /** For works: a cluster's hub namespace. */
  namespace: z.string().optional(),
  /** For rollouts. */
  phase: rolloutRow.shape.phase.optional(),
  /** For clusters. */
  ...shading.shape,
});
export type Matching = z.output<typeof matching>;

export const change = z.object({
  /**
   * Rebalance: place the replicas of Dynamic Subscriptions afresh. Restore: write the content of
   * OverrideRevisions back into their overrides. Rollback: restore one SubscriptionRevision.
   * Pause and resume: Subscriptions, works and clusters.
   * Cordon, drain, uncordon, failover and mark: clusters.
   */
  action: z.enum([
    "apply",
    "delete",
    "rebalance",
    "restore",
    "rollback",
    "pause",
    "resume",
    "cordon",
    "drain",
    "uncordon",
    "failover",
    "mark",
  ]),
  files: files.default([]),
  /** For every action but apply: objects by name, besides those in the files. */
  objects: z.array(feed).default([]),
  /** Likewise: objects by a list's filters. An unknown one is refused: without it, more would match than was meant. */
  matching: matching.strict().optional(),
  /** For mark: labels and taints as kubectl takes them, such as `env=prod canary- gpu:NoSchedule`. */
  marks: z.string().max(2000).optional(),
  /** For an action on several objects: cut the preview's lists and diffs, to keep it under 200 kB. */
  brief: z.boolean().optional(),
  /** For objects that name none. */
  namespace: z.string().default("default"),
});
export type Change = z.output<typeof change>;

export const previewChange = post("/api/previews", change, preview, "read");

/** With `previewId`, fails as Stale unless the change would still do what that preview showed. */
export const commitChange = post(
  "/api/changes",
  change.extend({ previewId: z.string().optional() }),
  z.object({ results: z.array(hubChange), preview }),
  "edit",
);

/** Some objects as their authors wrote them, in one file that `berth apply` takes. Secret values are masked. */
export const exportObjects = post(
  "/api/exports",
  change.pick({ objects: true, matching: true }),
  z.object({ name: z.string(), text: z.string() }),
  "read",
);

/** One JSON Schema for a document in the editor: Berth's kinds, and common ones from the hub. */
export const getEditorSchema = get(
  "/api/schema",
  z.object({}),
  z.record(z.string(), z.unknown()),
  "read",
);

/** Whether committing would write anything. A list that was cut short may hide a write. */
export function writesAnything({ hub }: Preview): boolean {
  const idle = hub.items.filter(({ action }) => action === "Unchanged" || action === "Absent");
  return idle.length < hub.total;
}
