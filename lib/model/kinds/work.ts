import { z } from "zod";
import { column, defineKind, type ObjectOf, wide, WORK } from "./define";
import {
  anyFields,
  condition,
  drift,
  flag,
  health,
  int64,
  refused,
  text,
  UNCHECKED,
} from "./fields";

/** The manager that a ServerSideApply strategy writes as, and the start of any other name for it. */
export const WORK_MANAGER = "work-agent";

const identifier = z.strictObject({
  group: text("The object's API group. Empty means the core group."),
  resource: z.string().describe("The plural of the object's kind, such as deployments."),
  name: z.string().describe("The object's name."),
  namespace: text("The object's namespace. Leave it out for a cluster-scoped object."),
});
export type Identifier = z.output<typeof identifier>;

const deleteOption = z.strictObject({
  propagationPolicy: z
    .enum(["Foreground", "Orphan", "SelectivelyOrphan"])
    .default("Foreground")
    .describe("Foreground deletes and waits. Orphan keeps all. SelectivelyOrphan keeps some."),
  selectivelyOrphans: z
    .strictObject({
      orphaningRules: z.array(identifier).optional().describe("The objects to keep, exactly."),
    })
    .optional(),
  ttlSecondsAfterFinished: refused(int64, "ttlSecondsAfterFinished"),
});

const ignoredFields = z.strictObject({
  condition: z
    .enum(["OnSpokePresent", "OnSpokeChange"])
    .default("OnSpokePresent")
    .describe(
      "OnSpokePresent: sent only at creation. OnSpokeChange: also when the manifest changes.",
    ),
  jsonPaths: z.array(z.string()).optional().describe("Fields, such as .spec.replicas."),
  jsonPointers: z.array(z.string()).optional().describe("Fields, such as /spec/replicas."),
  jqPathExpressions: refused(z.array(z.string()), "jqPathExpressions"),
});
export type IgnoredFields = z.output<typeof ignoredFields>;

const updateStrategy = z.strictObject({
  type: z
    .enum(["Update", "CreateOnly", "ServerSideApply", "ReadOnly"])
    .default("Update")
    .describe(
      "Update takes every field. CreateOnly never changes an object. ReadOnly never writes.",
    ),
  serverSideApply: z
    .strictObject({
      force: flag("Take over fields that another manager has set."),
      fieldManager: z
        .string()
        .regex(/^work-agent/)
        .default(WORK_MANAGER)
        .describe("The manager to write as. It must start with work-agent."),
      ignoreFields: z
        .array(ignoredFields)
        .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["condition"] })
        .optional()
        .describe("Fields that are left to others."),
    })
    .optional(),
});
export type UpdateStrategy = z.output<typeof updateStrategy>;

const feedbackRule = z.strictObject({
  type: z
    .enum(["WellKnownStatus", "JSONPaths"])
    .describe("WellKnownStatus serves Deployments, DaemonSets, Jobs and Pods."),
  jsonPaths: z
    .array(
      z.strictObject({
        name: z.string().describe("The name of the value."),
        path: z.string().describe("A kubectl JSONPath, such as .status.replicas."),
        version: text("The API version that the path is meant for."),
      }),
    )
    .optional(),
});
export type FeedbackRule = z.output<typeof feedbackRule>;

const manifestConfig = z.strictObject({
  resourceIdentifier: identifier.describe("The name and the namespace may hold the wildcard *."),
  updateStrategy: updateStrategy.optional().describe("How the object is written."),
  feedbackRules: z.array(feedbackRule).optional().describe("Fields to copy into the status."),
  feedbackScrapeType: z.enum(["Poll", "Watch"]).optional().describe("Berth always watches."),
  conditionRules: refused(z.array(anyFields), "conditionRules"),
});
export type ManifestConfig = z.output<typeof manifestConfig>;

const feedbackValue = z.strictObject({
  name: z.string(),
  fieldValue: z.strictObject({
    type: z.enum(["Integer", "String", "Boolean", "JsonRaw"]),
    integer: int64.optional(),
    string: z.string().optional(),
    boolean: z.boolean().optional(),
    jsonRaw: z.string().max(1024).optional(),
  }),
});
export type FeedbackValue = z.output<typeof feedbackValue>;

/** They are most of a status, and checking them took a third of the hub's time for each report. */
export const manifestConditions = z.array(condition).meta(UNCHECKED);

const manifestCondition = z.strictObject({
  resourceMeta: z.strictObject({
    ordinal: z.int32().describe("The manifest's place in the spec, from 0."),
    group: z.string().optional(),
    version: z.string().optional(),
    kind: z.string().optional(),
    resource: z.string().optional(),
    name: z.string().optional(),
    namespace: z.string().optional(),
  }),
  conditions: manifestConditions,
  statusFeedback: z.strictObject({ values: z.array(feedbackValue).optional() }).optional(),
  health: health.optional().describe("Whether the live object is ready. Available says less."),
  message: text("What it waits for, or why it failed."),
  preexisting: flag("The object was on the cluster before Berth, so Berth never deletes it."),
  drift: z.array(drift).optional().describe("The latest changes that others made to it."),
});
export type ManifestCondition = z.output<typeof manifestCondition>;

const waitingRemoval = manifestCondition.shape.resourceMeta
  .omit({ ordinal: true })
  .extend({ preexisting: manifestCondition.shape.preexisting });
export type WaitingRemoval = z.output<typeof waitingRemoval>;

const workStatus = z.strictObject({
  conditions: z.array(condition).optional(),
  resourceStatus: z
    .strictObject({
      manifests: z.array(manifestCondition).optional().describe("In the order of the spec."),
    })
    .optional(),
  waitingRemovals: z
    .array(waitingRemoval)
    .optional()
    .describe("Objects that have left the spec, and that the cluster has yet to let go."),
});
export type WorkStatus = z.output<typeof workStatus>;

const conditionColumn = (type: string): ReturnType<typeof column> =>
  column(type, `.status.conditions[?(@.type=="${type}")].status`);

export const manifestWorks = defineKind(
  {
    apiVersion: WORK,
    kind: "ManifestWork",
    plural: "manifestworks",
    namespaced: true,
    userWritten: true,
    description: "Whole objects for the one cluster in whose hub namespace it is.",
    columns: [
      conditionColumn("Applied"),
      conditionColumn("Available"),
      wide(conditionColumn("Progressing")),
      conditionColumn("Degraded"),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      workload: z.strictObject({
        manifests: z.array(anyFields).min(1).describe("The objects to deliver."),
      }),
      deleteOption: deleteOption.optional().describe("What happens to objects that are dropped."),
      executor: refused(anyFields, "executor"),
      manifestConfigs: z.array(manifestConfig).optional().describe("Options for single objects."),
    }),
    status: workStatus.optional(),
  }),
);
export type ManifestWork = ObjectOf<typeof manifestWorks>;
