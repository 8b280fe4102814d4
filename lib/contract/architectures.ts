import { z } from "zod";
import { condition } from "@/lib/model/kinds/fields";
import { health, listQuery, named, pageOf, paging, some } from "./common";
import { get } from "./endpoint";

export const configRow = named.extend({
  /** Absent without a config. Unknown while the cluster is silent. */
  health: health.optional(),
  message: z.string(),
  /** How many nodes it has of each architecture. */
  nodes: z.record(z.string(), z.int()),
  conditions: z.array(condition),
  namespaces: z.string().optional(),
  fallback: z.string().optional(),
  preferences: z.array(z.string()),
  logVerbosity: z.string().optional(),
  mirrors: z.array(z.string()),
  onlyMirrors: z.boolean(),
  gated: z.int(),
});
export type ConfigRow = z.output<typeof configRow>;

export const gatedRow = named.extend({ cluster: named, since: z.string(), why: z.string() });
export type GatedRow = z.output<typeof gatedRow>;

export const failureRow = z.object({
  image: z.string(),
  error: z.string(),
  /** The cluster's registry settings say not to ask. */
  skipped: z.boolean(),
  /** Absent where it is the hub that could not inspect it, for placement. */
  cluster: named.optional(),
  pods: z.int().optional(),
});
export type FailureRow = z.output<typeof failureRow>;

export const imageRow = z.object({
  image: z.string(),
  /** Each as `os/architecture`. Absent if it is not inspected. */
  platforms: z.array(z.string()).optional(),
  apps: some(named),
});
export type ImageRow = z.output<typeof imageRow>;

export const portabilityRow = named.extend({
  /** Whether all its images run on arm64. */
  verdict: z.enum(["Portable", "Stopped", "Unknown"]),
  stoppedBy: some(z.string()),
  /** Images, and charts, whose images Berth does not see. */
  uninspected: some(z.string()),
  images: z.int(),
});
export type PortabilityRow = z.output<typeof portabilityRow>;

export const architectures = z.object({
  /** How many clusters have a ClusterPodPlacementConfig, whatever the filter. */
  configured: z.int(),
  clusters: pageOf(configRow),
  /** The oldest first. */
  gated: some(gatedRow),
  failures: pageOf(failureRow),
  apps: pageOf(portabilityRow),
  images: pageOf(imageRow),
});
export type Architectures = z.output<typeof architectures>;

const { page } = paging.shape;

/** `q` and `sort` are for every list, and each list's own parameter is its page. */
export const getArchitectures = get(
  "/api/architectures",
  listQuery.pick({ q: true, order: true }).extend({
    sort: z.enum(["status", "name"]).default("status"),
    clusters: page,
    failures: page,
    apps: page,
    images: page,
  }),
  architectures,
  "readFleet",
);
