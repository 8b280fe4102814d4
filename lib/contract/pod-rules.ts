import { z } from "zod";
import { feed, health, listQuery, named, overrideName, pageOf, some } from "./common";
import { get, post } from "./endpoint";
import { getLiveObject } from "./live";

/** One rule, for all clusters on which it reads and stands alike. */
export const ruleRow = z.object({
  id: z.string(),
  rule: feed,
  /** Ready means in force. */
  health,
  message: z.string(),
  clusters: some(named),
  /** As `key=value`. */
  targets: z.array(z.string()),
  sets: z.array(z.string()),
  /** Among those that Berth delivers to the listed clusters. */
  workloads: some(feed),
  yaml: z.string(),
  /** The feed or the ManifestWork that delivers it. Absent if it was written to the member. */
  source: feed.optional(),
});
export type RuleRow = z.output<typeof ruleRow>;

export const listRules = get(
  "/api/nodes/rules",
  listQuery.extend({
    health: health.optional(),
    sort: z.enum(["health", "name"]).default("health"),
    /** As `namespace/name`. */
    cluster: z.string().optional(),
  }),
  pageOf(ruleRow).and(
    z.object({
      /** Clusters whose rules are not all listed. */
      gaps: some(z.object({ cluster: z.string(), message: z.string() })),
    }),
  ),
  "readFleet",
);

/** What a cluster does to one pod, from its rules to its nodes. */
export const podOutlook = z.object({
  rulings: z.array(
    z.object({
      field: z.string(),
      rule: z.string(),
      beat: z.array(z.string()),
      replaced: z.boolean(),
      /** The field's value afterwards. */
      yaml: z.string(),
    }),
  ),
  /** Why no rule applies, or why a matching one does not. */
  notes: z.array(z.string()),
  architecture: z.object({
    images: z.array(z.string()),
    /** Those to which its images confine it. Absent if they do not. */
    allowed: z.array(z.string()).optional(),
    message: z.string(),
  }),
  /** Nodes by verdict, those that fit first. Absent if the cluster has not reported its nodes. */
  nodes: z
    .array(z.object({ fits: z.boolean(), reason: z.string(), names: some(z.string()) }))
    .optional(),
  omittedNodes: z.int(),
  /** The assignments that it selects, or that its node has. */
  groups: z.array(
    z.object({
      group: z.string(),
      assignment: z.string(),
      wanted: z.int().optional(),
      assigned: z.int(),
    }),
  ),
});
export type PodOutlook = z.output<typeof podOutlook>;

/** `yaml` holds one pod or workload, and any rules to try with it. Nothing is written. */
export const testPod = post(
  "/api/clusters/:namespace/:name/pod-tests",
  named.extend({ yaml: z.string().max(2 ** 20) }),
  podOutlook,
  "readFleet",
);

export const podTrail = podOutlook.extend({
  /** Absent if no pod can be read: the trail then shows what the next one would meet. */
  pod: z
    .object({ name: z.string(), health, message: z.string(), node: z.string().optional() })
    .optional(),
  /** Why there is no pod to show. */
  noPod: z.string().optional(),
  /** The workload's pods, those that wait first. */
  pods: some(z.object({ name: z.string(), health })),
  workload: feed.optional(),
  deliveries: z.array(
    z.object({
      subscription: named,
      /** Why it is on this cluster. */
      reason: z.string(),
      overrides: z.array(overrideName),
    }),
  ),
  work: named.optional(),
});
export type PodTrail = z.output<typeof podTrail>;

/** For a pod, or for a workload and perhaps one `pod` of it. */
export const getPodTrail = get(
  "/api/clusters/:namespace/:name/live/trail",
  getLiveObject.input.extend({ pod: z.string().max(253).optional() }),
  z.object({ trail: podTrail.optional() }),
  "readFleet",
);
