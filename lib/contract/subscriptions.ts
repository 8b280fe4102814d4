import { z } from "zod";
import {
  drift,
  excludedCluster,
  feed,
  health,
  listQuery,
  named,
  overrideName,
  pageOf,
  paging,
  problem,
  replicaCount,
  some,
  strategy,
  tally,
} from "./common";
import { get } from "./endpoint";
import { rolloutRow } from "./rollouts";

export const subscriptionRow = named.extend({
  health,
  /** The first thing that keeps it from being ready; empty if nothing does. */
  message: z.string(),
  strategy,
  feeds: z.int(),
  clusters: tally,
  /** Over all workloads and clusters. Absent without a workload. */
  replicas: replicaCount.optional(),
  revision: z.int().optional(),
  deleting: z.boolean(),
  paused: z.boolean(),
  /** Somewhere, an object differs from what was delivered, and has not been repaired. */
  drifted: z.boolean(),
  created: z.string().optional(),
});
export type SubscriptionRow = z.output<typeof subscriptionRow>;

export const listSubscriptions = get(
  "/api/subscriptions",
  listQuery.extend({
    health: health.optional(),
    sort: z.enum(["health", "name", "clusters", "created"]).default("health"),
  }),
  pageOf(subscriptionRow),
  "read",
);

/** One feed on one cluster. */
export const cell = z.object({
  health,
  message: z.string(),
  replicas: replicaCount.optional(),
  images: z.array(z.string()),
  /** How many overrides changed it. */
  overrides: z.int(),
  /** The latest changes that others made to it. */
  drift: z.array(drift),
  /** The HorizontalPodAutoscaler to which its replica count is left. */
  autoscaler: z.string().optional(),
  /** For a chart: how Helm has its release. */
  helm: z.object({ phase: z.string(), revision: z.int().optional() }).optional(),
});
export type Cell = z.output<typeof cell>;

export const matrixColumn = named.extend({
  health,
  /** Under Static dividing. */
  weight: z.int().optional(),
  revision: z.int().optional(),
  /** Why the cluster differs from the plan for now, such as a removal that is pending. */
  note: z.string().optional(),
  /** Only of a cluster that is not ready, whose cells are as of then. */
  lastContact: z.string().optional(),
  /** In the order of `feeds`; null where the feed is not on this cluster. */
  cells: z.array(cell.nullable()),
});
export type MatrixColumn = z.output<typeof matrixColumn>;

export const matrixFeed = z.object({
  feed,
  /** No such object is stored on the hub. */
  missing: z.boolean(),
  /** Over all clusters. */
  health,
  replicas: replicaCount.optional(),
  /** Its replicas are split between the clusters, rather than copied to each. */
  divided: z.boolean(),
  unplaced: z.int(),
});
export type MatrixFeed = z.output<typeof matrixFeed>;

/** The clusters that run one revision with the same images. */
export const version = z.object({
  id: z.string(),
  revision: z.int().optional(),
  images: z.array(z.string()),
  where: some(named),
  clusters: tally,
  replicas: replicaCount.optional(),
});
export type Version = z.output<typeof version>;

export const subscriptionDetail = subscriptionRow.extend({
  problems: some(problem),
  /** Such as a field that has no effect. */
  warnings: z.array(problem),
  /** Over all clusters, the most common first. */
  versions: some(version),
  matrix: z.object({ feeds: z.array(matrixFeed), columns: pageOf(matrixColumn) }),
  excluded: some(excludedCluster),
  /** Absent without a RolloutPolicy. */
  rollout: rolloutRow.optional(),
  /** Override revisions for its feeds that wait in the approvals inbox. */
  waiting: some(z.object({ revision: z.string(), override: overrideName })),
});
export type SubscriptionDetail = z.output<typeof subscriptionDetail>;

export const matrixQuery = paging.extend({
  q: listQuery.shape.q.unwrap().optional(),
  /** The `id` of one of `versions`. */
  version: z.string().max(64).optional(),
});

/** The paging and the filters are over the matrix's clusters. */
export const getSubscription = get(
  "/api/subscriptions/:namespace/:name",
  named.extend(matrixQuery.shape),
  subscriptionDetail,
  "read",
);

/** A chart on one cluster. Its namespace and name are the release's there. */
export const release = named.extend({
  repo: z.string(),
  chart: z.string(),
  /** The exact version that is wanted, and that of the last revision. */
  version: z.string(),
  runningVersion: z.string().optional(),
  /** Absent until the cluster has reported. */
  phase: z.string().optional(),
  revision: z.int().optional(),
  lastDeployed: z.string().optional(),
  notes: z.string().optional(),
  /** The least healthy first. */
  objects: some(
    cell.pick({ health: true, message: true, drift: true, autoscaler: true }).extend({ feed }),
  ),
});
export type Release = z.output<typeof release>;

export const deliveredObject = cell.omit({ overrides: true }).extend({
  feed,
  cluster: named,
  /** The object as it was sent, with Secret values masked. */
  yaml: z.string(),
  /** Its `status` on the member, as last reported. Absent if it has none. */
  statusYaml: z.string().optional(),
  lastContact: z.string().optional(),
  release: release.optional(),
  /** In the order in which they were applied. */
  overrides: z.array(z.object({ override: overrideName, sequence: z.int(), priority: z.int() })),
});
export type DeliveredObject = z.output<typeof deliveredObject>;

/** `cluster` is `namespace/name`, and `feed` a feed key. */
export const getDelivered = get(
  "/api/subscriptions/:namespace/:name/object",
  named.extend({ cluster: z.string(), feed: z.string() }),
  deliveredObject,
  "read",
);
