import { z } from "zod";
import { architectureReport } from "./architectures";
import { BERTH, CLUSTERS, column, defineKind, type ObjectOf, wide } from "./define";
import {
  clusterId,
  condition,
  count,
  flag,
  immutable,
  int64,
  quantity,
  resourceList,
  stringMap,
  taint,
  text,
  time,
} from "./fields";
import { reportedGroup } from "./node-groups";
import { rulesReport } from "./pod-rules";

const clusterStatus = z.strictObject({
  conditions: z.array(condition).optional(),
  lastObservedTime: time.optional().describe("The last heartbeat."),
  heartbeatFrequencySeconds: int64.optional().describe("Three missed beats make Ready unknown."),
  allocatable: resourceList.optional().describe("Summed over nodes. This is not free room."),
  capacity: resourceList.optional().describe("Summed over nodes."),
  resourceUsage: z
    .strictObject({ cpuUsage: quantity.optional(), memoryUsage: quantity.optional() })
    .optional(),
  nodeStatistics: z
    .strictObject({
      readyNodes: z.int32().optional(),
      notReadyNodes: z.int32().optional(),
      unknownNodes: z.int32().optional(),
      lostNodes: z.int32().optional(),
    })
    .optional(),
  podStatistics: z
    .strictObject({ runningPods: z.int32().optional(), totalPods: z.int32().optional() })
    .optional(),
  livez: flag("The API server's liveness check passes."),
  readyz: flag("The API server's readiness check passes."),
  healthz: flag("The API server's older health check passes."),
  appPusher: flag("The hub delivers to this cluster."),
  useSocket: flag("The cluster is reached through a tunnel."),
  predictorEnabled: flag("The cluster runs a capacity predictor."),
  predictorDirectAccess: flag("The predictor is reached without a tunnel."),
  predictorAddress: text("Where the predictor listens."),
  k8sVersion: text("The cluster's Kubernetes version."),
  agentVersion: text("The version of the agent that reports."),
  platform: text("The API server's system and architecture."),
  apiserverURL: text("The API server's address."),
  clusterCIDR: text("The address range of pods."),
  serviceCIDR: text("The address range of Services."),
  kubeQPS: z.number().optional().describe("The agent's limit of requests a second."),
  kubeBurst: count("The agent's burst limit."),
});
export type ClusterStatus = z.output<typeof clusterStatus>;

export const managedClusters = defineKind(
  {
    apiVersion: CLUSTERS,
    kind: "ManagedCluster",
    plural: "managedclusters",
    namespaced: true,
    shortNames: ["mcls"],
    userWritten: true,
    description: "A member of the fleet. Each has a hub namespace to itself.",
    columns: [
      column("Cluster ID", ".spec.clusterId"),
      wide(column("Type", ".spec.clusterType")),
      column("Sync mode", ".spec.syncMode"),
      column("Kubernetes", ".status.k8sVersion"),
      column("Ready", '.status.conditions[?(@.type=="Ready")].status'),
      column("Last contact", ".status.lastObservedTime", "date"),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      clusterId: clusterId.describe("A UUID."),
      syncMode: z
        .enum(["Push", "Pull", "Dual"])
        .describe("Push: the hub connects to the member. Pull: the other way. Dual: either."),
      clusterType: text("Free text, such as EdgeCluster or StandardCluster."),
      taints: z
        .array(taint)
        .optional()
        .describe("Keep away Subscriptions that do not tolerate them."),
      clusterInitBaseName: z
        .string()
        .max(512)
        .meta(immutable)
        .optional()
        .describe("A Base to deliver before anything else."),
    }),
    status: clusterStatus.optional(),
  }),
);
export type ManagedCluster = ObjectOf<typeof managedClusters>;

const inventoryNode = z.strictObject({
  name: z.string(),
  ready: z.enum(["True", "False", "Unknown"]),
  unschedulable: z.boolean().optional(),
  labels: stringMap.optional(),
  taints: z.array(taint).optional(),
  apart: z
    .array(z.string())
    .optional()
    .describe("Workloads with anti-affinity or a host port that have a pod here."),
  allocatable: stringMap,
  requested: stringMap.describe("What its unfinished pods ask for, with their number as pods."),
});
export type InventoryNode = z.output<typeof inventoryNode>;

export const unmanaged = z.strictObject({
  inventory: z.string().describe("The AppliedManifestWork's name."),
  work: z.string(),
  objects: z.int32(),
  otherHub: flag("Another hub delivered it."),
});
export type Unmanaged = z.output<typeof unmanaged>;

export const unservedKind = z.strictObject({ kind: z.string(), message: z.string() });
export type UnservedKind = z.output<typeof unservedKind>;

export const webhookState = z.strictObject({
  reachable: z.boolean().describe("The member's API server called it for a trial pod."),
  message: text("Why not."),
});
export type WebhookState = z.output<typeof webhookState>;

export const clusterInventories = defineKind(
  {
    apiVersion: BERTH,
    kind: "ClusterInventory",
    plural: "clusterinventories",
    namespaced: true,
    description: "An agent's compact report of its cluster, named like the ManagedCluster.",
  },
  z.strictObject({
    spec: z.strictObject({
      nodes: z.array(inventoryNode),
      omittedNodes: count("Nodes that were left out to keep this object small."),
      requested: stringMap.describe("Summed over all nodes, omitted ones too."),
      scheduled: z
        .record(z.string(), z.int32())
        .optional()
        .describe(
          "For each delivered workload, as group/kind/namespace/name: its pods among those counted.",
        ),
      unmanaged: z
        .array(unmanaged)
        .optional()
        .describe("Deliveries that the hub has no order about."),
      unserved: z
        .array(unservedKind)
        .optional()
        .describe("Node-level kinds that Berth does not carry out here."),
      rules: rulesReport.optional().describe("Its pod assignment rules."),
      webhook: webhookState.optional().describe("Present while a policy needs the pod webhook."),
      architectures: architectureReport.optional().describe("Its ClusterPodPlacementConfig."),
      groups: z
        .array(reportedGroup)
        .optional()
        .describe("Its NodeAssignmentGroups, as many as fit."),
      memberUid: text("The UID of the namespace kube-system, by which the hub knows the member."),
      namespaces: z.array(z.string()).optional().describe("Absent if there are too many to list."),
    }),
  }),
);
export type ClusterInventory = ObjectOf<typeof clusterInventories>;
