import { z } from "zod";
import { CONFIG_NAME } from "../multiarch";
import { column, defineKind, MULTIARCH, type ObjectOf } from "./define";
import { anyFields, condition, labelSelector, refused } from "./fields";

export const ARCHITECTURES = ["amd64", "arm64", "ppc64le", "s390x"] as const;

export const placementConfigSpec = z.strictObject({
  logVerbosity: z
    .enum(["Normal", "Debug", "Trace", "TraceAll"])
    .default("Normal")
    .describe("How much the agent logs about pods and images."),
  namespaceSelector: labelSelector
    .optional()
    .describe("The namespaces whose pods are placed. Empty means all."),
  fallbackArchitecture: z
    .enum(["", ...ARCHITECTURES])
    .optional()
    .describe("Required of the node when an image cannot be inspected."),
  plugins: z
    .strictObject({
      nodeAffinityScoring: z
        .strictObject({
          enabled: z.boolean(),
          platforms: z
            .array(
              z.strictObject({
                architecture: z.enum(ARCHITECTURES),
                weight: z.int32().min(1).max(100),
              }),
            )
            .min(1)
            .refine((all) => new Set(all.map((each) => each.architecture)).size === all.length, {
              message: "each architecture may be listed only once",
            })
            .meta({
              "x-kubernetes-list-type": "map",
              "x-kubernetes-list-map-keys": ["architecture"],
            }),
        })
        .optional()
        .describe("Makes pods prefer some architectures."),
      execFormatErrorMonitor: refused(anyFields, "execFormatErrorMonitor"),
    })
    .optional(),
});
export type PlacementConfigSpec = z.output<typeof placementConfigSpec>;

const ofCondition = (type: string, field: string): string =>
  `.status.conditions[?(@.type=="${type}")].${field}`;

export const podPlacementConfigs = defineKind(
  {
    apiVersion: MULTIARCH,
    kind: "ClusterPodPlacementConfig",
    plural: "clusterpodplacementconfigs",
    namespaced: false,
    olderVersions: ["v1alpha1"],
    onlyName: CONFIG_NAME,
    description: "Sends each new pod to nodes that can run its images. Its name must be cluster.",
    columns: [
      ...["Available", "Progressing", "Degraded"].map((type) =>
        column(type, ofCondition(type, "status")),
      ),
      column("Since", ofCondition("Progressing", "lastTransitionTime"), "date"),
      column("Status", ofCondition("Available", "reason")),
    ],
  },
  z.strictObject({
    spec: placementConfigSpec.optional(),
    status: z.strictObject({ conditions: z.array(condition).optional() }).optional(),
  }),
);
export type PodPlacementConfig = ObjectOf<typeof podPlacementConfigs>;
