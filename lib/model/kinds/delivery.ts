import { z } from "zod";
import { APPS, column, defineKind, type ObjectOf, wide, WORK } from "./define";
import {
  anyFields,
  bytes,
  count,
  drift,
  feed,
  feedFields,
  flag,
  health,
  resourceList,
  stringMap,
  text,
  time,
  toleration,
} from "./fields";

export const manifests = defineKind(
  {
    apiVersion: APPS,
    kind: "Manifest",
    plural: "manifests",
    namespaced: true,
    userWritten: true,
    description: "One stored object, which Subscriptions can name as a feed.",
    columns: [
      column("Kind", ".template.kind"),
      column("Feed namespace", ".template.metadata.namespace"),
      column("Feed name", ".template.metadata.name"),
    ],
  },
  z.strictObject({ template: anyFields.describe("The whole object. It never runs on the hub.") }),
);
export type Manifest = ObjectOf<typeof manifests>;

export const replicaRequirements = z.strictObject({
  nodeSelector: stringMap.meta({ "x-kubernetes-map-type": "atomic" }).optional(),
  tolerations: z.array(toleration).optional(),
  affinity: z
    .strictObject({
      nodeAffinity: anyFields.optional(),
      podAffinity: anyFields.optional(),
      podAntiAffinity: anyFields.optional(),
    })
    .optional(),
  resources: z
    .strictObject({
      requests: resourceList.optional(),
      limits: resourceList.optional(),
      claims: z
        .array(z.strictObject({ name: z.string(), request: z.string().optional() }))
        .optional(),
    })
    .optional(),
});

const feedOrder = z.strictObject({
  ...feedFields,
  desiredReplicas: count("The total to divide. Absent means that the feed cannot be divided."),
  replicaJsonPath: text("A JSON Pointer to the replica count."),
  replicaRequirements: replicaRequirements.optional().describe("What one pod needs."),
});
export type FeedOrder = z.output<typeof feedOrder>;

export const feedInventories = defineKind(
  {
    apiVersion: APPS,
    kind: "FeedInventory",
    plural: "feedinventories",
    namespaced: true,
    shortNames: ["finv"],
    description: "What the replicas of a Dividing Subscription need.",
  },
  z.strictObject({ spec: z.strictObject({ feeds: z.array(feedOrder) }) }),
);
export type FeedInventory = ObjectOf<typeof feedInventories>;

const subscriptionColumn = column("Subscription", ".metadata.annotations.berth\\.dev/subscription");

export const bases = defineKind(
  {
    apiVersion: APPS,
    kind: "Base",
    plural: "bases",
    namespaced: true,
    description: "The feeds of one Subscription on one cluster, before overrides.",
    columns: [subscriptionColumn],
  },
  z.strictObject({ spec: z.strictObject({ feeds: z.array(feed) }) }),
);
export type Base = ObjectOf<typeof bases>;

const manifestStatus = z.strictObject({
  ...feedFields,
  observedStatus: anyFields.optional().describe("The live object's own status."),
  health: health.optional().describe("Whether the live object is ready, as last applied."),
  message: text("What it waits for, or why it failed."),
  preexisting: flag("The object was on the cluster before Berth, so Berth never deletes it."),
  autoscaler: text("The HorizontalPodAutoscaler to which its replica count is left."),
  drift: z.array(drift).optional().describe("The latest changes that others made to it."),
});
export type ManifestStatus = z.output<typeof manifestStatus>;

const descriptionStatus = z.strictObject({
  phase: z
    .enum([
      "Pending",
      "Success",
      "Failure",
      "Installing",
      "Upgrading",
      "Uninstalling",
      "Superseded",
      "Unknown",
    ])
    .optional()
    .describe("Success means that the member accepted every object, not that they are ready."),
  reason: text("Why the delivery failed or waits."),
  manifestStatuses: z.array(manifestStatus).optional().describe("One entry for each object."),
  observedContent: text("The content hash, from the sources annotation, that this is about."),
});
export type DescriptionStatus = z.output<typeof descriptionStatus>;

export const descriptions = defineKind(
  {
    apiVersion: APPS,
    kind: "Description",
    plural: "descriptions",
    namespaced: true,
    shortNames: ["desc"],
    description: "The final objects of one Subscription for one cluster.",
    columns: [
      subscriptionColumn,
      column("Deployer", ".spec.deployer"),
      column("Status", ".status.phase"),
      wide(column("Reason", ".status.reason")),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      deployer: z.enum(["Helm", "Generic"]).describe("The kind of content."),
      raw: z.array(bytes).optional().describe("Generic: objects. Helm: values. Both as JSON."),
      charts: z.array(z.strictObject({ namespace: z.string(), name: z.string() })).optional(),
      chartRaw: z.array(bytes).optional().describe("Each HelmChart after overrides, as JSON."),
    }),
    status: descriptionStatus.optional(),
  }),
);
export type Description = ObjectOf<typeof descriptions>;

const appliedResource = z.strictObject({
  group: z.string().default(""),
  version: z.string(),
  resource: z.string(),
  namespace: z.string().default(""),
  name: z.string(),
  kind: text("Orders the removal of objects that depend on each other."),
  ranOnce: text("For a Job that cleans itself up: the hash of the content that has run."),
  uid: text("Absent while the first apply is under way."),
  preexisting: flag("The object was there before Berth wrote to it, so Berth never deletes it."),
  hash: text("The hash of the content that was last applied."),
  fields: text(
    "A hash of the set of fields that the apply held. It changes if another writer takes one.",
  ),
  manager: text("The field manager of that apply, if it was not berth."),
  drift: z.array(drift).optional().describe("The latest changes that others made to it."),
  helm: z
    .strictObject({
      timeoutSeconds: z.int32(),
      wait: z.boolean().optional(),
      disableHooks: z.boolean().optional(),
      prune: flag("Its claims, Namespaces and CRDs go with it."),
      user: text("Under a Grant: the user as whom helm runs."),
      deployed: text("The hash of the chart and values that were last seen deployed."),
      running: flag("Berth has started helm, so a pending release is Berth's to recover."),
    })
    .optional()
    .describe("For a Helm release: how to uninstall it, once the hub no longer says."),
});
export type AppliedResource = z.output<typeof appliedResource>;

export const appliedManifestWorks = defineKind(
  {
    apiVersion: WORK,
    kind: "AppliedManifestWork",
    plural: "appliedmanifestworks",
    namespaced: false,
    description: "On a member: the objects that one delivery put there.",
    columns: [column("Work", ".spec.manifestWorkName")],
  },
  z.strictObject({
    spec: z.strictObject({
      hubHash: z.string().describe("The SHA-256 of the hub's ID."),
      manifestWorkName: z.string().describe("The name of the delivery on the hub."),
      agentID: text("The responsible agent."),
    }),
    status: z
      .strictObject({
        appliedResources: z.array(appliedResource).optional(),
        evictionStartTime: time.optional().describe("Never set: Berth evicts nothing."),
      })
      .optional(),
  }),
);
export type AppliedManifestWork = ObjectOf<typeof appliedManifestWorks>;
