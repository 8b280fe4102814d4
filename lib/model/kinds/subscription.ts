import { z } from "zod";
import { nodeTest } from "./affinity";
import { APPS, column, defineKind, type ObjectOf, wide } from "./define";
import {
  clusterId,
  condition,
  count,
  feed,
  feedFields,
  flag,
  health,
  int64,
  labelSelector,
  tally,
  text,
  time,
  toleration,
} from "./fields";

const subscriber = z.strictObject({
  clusterAffinity: labelSelector.describe("Picks clusters by their labels. {} picks them all."),
  weight: z
    .int32()
    .min(0)
    .optional()
    .describe("Under Static dividing, the share of each cluster that this subscriber picks."),
  subGroupStrategy: z
    .strictObject({
      minClusters: z.int32().min(0).optional().describe("How many clusters to take. 0 takes all."),
    })
    .optional()
    .describe("With schedulingBySubGroup: how to choose among this subscriber's clusters."),
});

const spreadConstraint = z.strictObject({
  maxSkew: z.int32().describe("By how many replicas a domain may exceed the emptiest one."),
  topologyKey: z.string().describe("The cluster label whose values are the domains."),
  whenUnsatisfiable: z
    .enum(["DoNotSchedule", "ScheduleAnyway"])
    .describe("Whether the constraint is a rule or a preference."),
  minDomains: count("With fewer domains than this, the emptiest counts as holding none."),
  labelSelector: labelSelector.optional().describe("Selects pods, so it has no meaning here."),
  matchLabelKeys: z.array(z.string()).optional().describe("Selects pods; no meaning here."),
  nodeAffinityPolicy: text("Selects nodes, so it has no meaning here."),
  nodeTaintsPolicy: text("Selects nodes, so it has no meaning here."),
});

const preferredTerm = z.strictObject({
  weight: z.int32().describe("Clusters of a heavier term fill up first."),
  preference: z
    .strictObject({
      matchExpressions: z.array(nodeTest).optional().describe("Tests on the cluster's labels."),
      matchFields: z.array(nodeTest).optional().describe("Tests on metadata.name."),
    })
    .describe("Which clusters the term is about."),
});

const dynamicDividing = z.strictObject({
  strategy: z
    .enum(["Spread", "Binpack"])
    .default("Spread")
    .describe("Spread divides by free room. Binpack uses as few clusters as it can."),
  topologySpreadConstraints: z
    .array(spreadConstraint)
    .optional()
    .describe("Keeps replicas even across regions, zones or any other label."),
  preferredClusters: z.array(preferredTerm).optional().describe("Clusters to fill first."),
  minClusters: count("Use at least this many clusters."),
  maxClusters: count("Use at most this many clusters."),
});

export const subscriptionSpec = z.strictObject({
  feeds: z.array(feed).describe("The stored objects to deliver."),
  subscribers: z.array(subscriber).describe("Where to deliver: every cluster that an entry picks."),
  schedulingBySubGroup: flag("Treat each subscriber as a group, and choose clusters from each."),
  clusterTolerations: z.array(toleration).optional().describe("Cluster taints to put up with."),
  schedulerName: z.string().default("default").describe("The scheduler that picks the clusters."),
  schedulingStrategy: z
    .enum(["Replication", "Dividing"])
    .default("Replication")
    .describe("Replication gives each cluster a full copy. Dividing splits the replicas."),
  dividingScheduling: z
    .strictObject({
      type: z
        .enum(["Static", "Dynamic"])
        .default("Static")
        .describe("Static divides by the subscribers' weights, Dynamic by free capacity."),
      dynamicDividing: dynamicDividing.optional().describe("The rules of Dynamic dividing."),
    })
    .optional()
    .describe("How to split replicas under Dividing. Without it, they are split by weight."),
  priority: count("Subscriptions with a higher priority are placed first. Absent means 0."),
  preemptionPolicy: z
    .enum(["PreemptLowerPriority", "PreemptNever"])
    .default("PreemptLowerPriority")
    .describe("Kept for compatibility. No Subscription ever displaces another."),
});
export type SubscriptionSpec = z.output<typeof subscriptionSpec>;

export const replicaStatus = z.strictObject({
  observedGeneration: int64.optional(),
  replicas: z.int32().optional(),
  updatedReplicas: z.int32().optional(),
  currentReplicas: z.int32().optional(),
  readyReplicas: z.int32().optional(),
  availableReplicas: z.int32().optional(),
  unavailableReplicas: z.int32().optional(),
  active: z.int32().optional(),
  succeeded: z.int32().optional(),
  failed: z.int32().optional(),
});
export type ReplicaStatus = z.output<typeof replicaStatus>;

const feedStatusFields = {
  available: flag("A status has come back from the cluster. It does not mean healthy."),
  replicaStatus: replicaStatus.optional().describe("The workload's own counters."),
};

const aggregatedStatus = z.strictObject({
  ...feedFields,
  feedStatusSummary: z.strictObject(feedStatusFields).optional().describe("Over all clusters."),
  feedStatusDetails: z
    .array(
      z.strictObject({
        ...feedStatusFields,
        clusterId: clusterId.optional(),
        clusterName: z
          .string()
          .max(30)
          .regex(/[a-z0-9]([-a-z0-9]*[a-z0-9])?([a-z0-9]([-a-z0-9]*[a-z0-9]))*/)
          .optional(),
      }),
    )
    .optional()
    .describe("Per cluster. In a large fleet, only the least healthy clusters are listed."),
});
export type AggregatedStatus = z.output<typeof aggregatedStatus>;

const subscriptionStatus = z.strictObject({
  bindingClusters: z.array(z.string()).optional().describe("Chosen clusters, as namespace/name."),
  replicas: z
    .record(z.string(), z.array(z.int32()))
    .optional()
    .describe("Under Dividing: for each feed, its counts in the order of bindingClusters."),
  specHash: int64.optional().describe("A hash of the spec that the clusters were chosen for."),
  desiredReleases: int64.optional().describe("How many clusters are bound."),
  completedReleases: int64.optional().describe("How many of them accepted the current content."),
  aggregatedStatuses: z.array(aggregatedStatus).optional().describe("One entry for each feed."),

  observedGeneration: int64.optional(),
  conditions: z.array(condition).optional(),
  revision: count("The number of the current SubscriptionRevision."),
  health: health.optional().describe("The worst of the bound clusters and of the plan itself."),
  clusters: tally.optional().describe("How many bound clusters are in each state."),
  unplaced: z
    .record(z.string(), z.int32())
    .optional()
    .describe("For each feed: replicas that have no place."),
  editedBy: int64
    .optional()
    .describe("While a feed is missing: a resourceVersion by which the spec had been written."),
  rebalanced: int64.optional().describe("The last berth.dev/rebalance that was carried out."),
  leaving: z
    .array(z.strictObject({ cluster: z.string(), since: time }))
    .optional()
    .describe("Bound clusters that no longer qualify, and are waiting out a grace period."),
  arriving: z
    .array(z.string())
    .optional()
    .describe("Clusters whose new replicas must be ready before other clusters give theirs up."),
});
export type SubscriptionStatus = z.output<typeof subscriptionStatus>;

export const binding = subscriptionStatus.pick({
  bindingClusters: true,
  replicas: true,
  leaving: true,
});
export type Binding = z.output<typeof binding>;

export const subscriptions = defineKind(
  {
    apiVersion: APPS,
    kind: "Subscription",
    plural: "subscriptions",
    namespaced: true,
    shortNames: ["sub", "subs"],
    userWritten: true,
    description: "An app: which feeds go to which clusters.",
    columns: [
      column("Strategy", ".spec.schedulingStrategy"),
      column("Health", ".status.health"),
      column("Clusters", ".status.desiredReleases", "integer"),
      column("Delivered", ".status.completedReleases", "integer"),
      wide(column("Message", '.status.conditions[?(@.type=="Ready")].message')),
    ],
  },
  z.strictObject({
    spec: subscriptionSpec.describe("What to deliver, and where."),
    status: subscriptionStatus.optional(),
  }),
);
export type Subscription = ObjectOf<typeof subscriptions>;
