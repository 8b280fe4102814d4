import { z } from "zod";
import { unmanaged } from "@/lib/model/kinds/cluster";
import { stringMap, taint } from "@/lib/model/kinds/fields";
import { MAINTENANCES } from "@/lib/model/maintenance";
import { health, listQuery, named, pageOf, problem, replicaCount, sortedBy } from "./common";
import { get } from "./endpoint";
import { shading } from "./fleet-map";
import { trouble } from "./maintenance";
import { departure, SYNC_MODES } from "./membership";

/** CPU is in cores, memory in bytes. `requested` is absent until the agent has reported it. */
const usage = z.object({ requested: z.number().optional(), allocatable: z.number() });
export type Usage = z.output<typeof usage>;

const capacity = z.object({ cpu: usage, memory: usage, pods: usage });
export type Capacity = z.output<typeof capacity>;

export const clusterRow = named.extend({
  health,
  /** Why it is not ready; empty if it is. */
  message: z.string(),
  lastContact: z.string().optional(),
  region: z.string().optional(),
  labels: stringMap,
  /** Those of its spec, and those that follow from maintenance and from not being ready. */
  taints: z.array(taint),
  syncMode: z.enum(SYNC_MODES),
  leaving: z.boolean(),
  maintenance: z.enum(MAINTENANCES).optional(),
  /** Present from when it falls silent until it has settled again. `begun`: it has the taint. */
  failover: z.object({ begun: z.boolean(), reason: z.string(), message: z.string() }).optional(),
  version: z.string().optional(),
  architectures: z.array(z.string()),
  /** These two are absent until the cluster has reported. */
  nodes: z.object({ ready: z.int(), total: z.int() }).optional(),
  capacity: capacity.optional(),
  apps: z.int(),
  paused: z.boolean(),
});
export type ClusterRow = z.output<typeof clusterRow>;

export const listClusters = get(
  "/api/clusters",
  listQuery.extend({
    health: health.optional(),
    ...shading.shape,
    sort: z.enum(["health", "name", "region", "apps", "cpu", "memory"]).default("health"),
  }),
  pageOf(clusterRow),
  "read",
);

export const clusterDetail = clusterRow.extend({
  clusterId: z.string(),
  server: z.string().optional(),
  /** Its kubelets are stand-ins: pods turn ready, but no container runs. */
  simulated: z.boolean(),
  /** There is no cluster behind it. */
  simulatedAgent: z.boolean(),
  /** For such a cluster: what is being rehearsed on it. */
  trouble: trouble.optional(),
  created: z.string().optional(),
  problems: z.array(problem),
  unmanaged: z.array(unmanaged),
  /** Present while its workloads are being removed. */
  departure: departure.optional(),
});
export type ClusterDetail = z.output<typeof clusterDetail>;

export const getCluster = get("/api/clusters/:namespace/:name", named, clusterDetail, "read");

export const nodeRow = z.object({
  name: z.string(),
  health,
  cordoned: z.boolean(),
  architecture: z.string().optional(),
  zone: z.string().optional(),
  taints: z.array(taint),
  capacity,
});
export type NodeRow = z.output<typeof nodeRow>;

export const listNodes = get(
  "/api/clusters/:namespace/:name/nodes",
  named.extend(sortedBy("name", "health", "architecture", "zone", "cpu", "memory", "pods").shape),
  pageOf(nodeRow),
  "read",
);

/** A Subscription, as it stands on one cluster. */
export const placementRow = named.extend({
  health,
  message: z.string(),
  paused: z.boolean(),
  drifted: z.boolean(),
  objects: z.int(),
  replicas: replicaCount.optional(),
  images: z.array(z.string()),
});
export type PlacementRow = z.output<typeof placementRow>;

export const listPlacements = get(
  "/api/clusters/:namespace/:name/placements",
  named.extend(sortedBy("name", "health").shape),
  pageOf(placementRow),
  "read",
);
