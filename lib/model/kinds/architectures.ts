import { z } from "zod";
import { BERTH, column, defineKind, type ObjectOf } from "./define";
import { condition, flag, labelSelector, stringMap, text, time } from "./fields";

const registries = z.strictObject({
  mirrors: stringMap.optional().describe("By registry host: the address that is asked instead."),
  onlyMirrors: flag("Only mirrors and registries on loopback are asked."),
});
export type Registries = z.output<typeof registries>;

const gatedPod = z.strictObject({
  namespace: z.string(),
  name: z.string(),
  since: time,
  why: z.string(),
});

const failedImage = z.strictObject({
  image: z.string(),
  error: z.string(),
  pods: z.int32(),
  skipped: flag("The cluster's registry settings say not to ask."),
});
export type FailedImage = z.output<typeof failedImage>;

/** What fleet placement needs of a cluster whose ClusterPodPlacementConfig is in force. */
const scope = z.strictObject({
  nodes: z.array(z.string()).optional().describe("Their architectures. Absent if one has none."),
  namespaceSelector: labelSelector.optional(),
  unselected: z.array(z.string()).optional().describe("Namespaces that the selector leaves out."),
  registries: registries.optional(),
});
export type InspectionScope = z.output<typeof scope>;

export const architectureReport = z.strictObject({
  scope: scope.optional().describe("Absent while the config is being deleted."),
  conditions: z.array(condition),
  logVerbosity: z.string(),
  fallbackArchitecture: z.string().optional(),
  preferences: z.array(z.string()).optional().describe("Each as architecture:weight."),
  gatedCount: z.int32(),
  gated: z.array(gatedPod).describe("The oldest gated pods."),
  failed: z
    .array(failedImage)
    .describe("Images that could not be inspected for pods that still exist."),
});
export type ArchitectureReport = z.output<typeof architectureReport>;

export const imageInspections = defineKind(
  {
    apiVersion: BERTH,
    kind: "ImageInspection",
    plural: "imageinspections",
    namespaced: true,
    description: "What a registry says of an image that a Subscription uses.",
    columns: [
      column("Image", ".spec.image"),
      column("Platforms", ".spec.platforms"),
      column("Error", ".spec.error"),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      image: z.string(),
      platforms: z.array(z.string()).optional().describe("Each as os/architecture."),
      error: text("Why it could not be inspected."),
    }),
  }),
);
export type ImageInspection = ObjectOf<typeof imageInspections>;
