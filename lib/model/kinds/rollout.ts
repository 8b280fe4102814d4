import { z } from "zod";
import { DURATION } from "../duration";
import { BERTH, column, defineKind, type ObjectOf, wide } from "./define";
import { count, flag, immutable, int64, labelSelector, text, time, validations } from "./fields";
import { binding } from "./subscription";

export const LONGEST_REASON = 2000;

const duration = z
  .string()
  .max(21)
  .refine((value) => DURATION.test(value), "must be a time such as 90s, 10m or 1h30m")
  .meta({ pattern: DURATION.source });

const SHARE = "must be a number of clusters from 1, or a share from 1% to 100%";
const TWICE = "two stages have the same name";
const PERCENT = /^(100|[1-9][0-9]?)%$/;

const concurrency = z
  .unknown()
  .refine(
    (value) =>
      typeof value === "string"
        ? PERCENT.test(value)
        : Number.isInteger(value) && Number(value) > 0,
    SHARE,
  )
  .meta({
    "x-kubernetes-int-or-string": true,
    pattern: PERCENT.source,
    minimum: 1,
  });

const stage = z.strictObject({
  name: z
    .string()
    .max(63)
    .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/)
    .describe("Unique in the policy. An approval names it."),
  clusterAffinity: labelSelector.describe(
    "Picks clusters by their labels. {} picks all that no earlier stage has.",
  ),
  soak: duration.optional().describe("How long all its clusters must stay healthy, such as 5m."),
  maxConcurrent: concurrency
    .optional()
    .describe("How many of its clusters may be updating at once, such as 2 or 25%. Absent: all."),
  requireApproval: flag("The stage starts only once somebody has approved it for this revision."),
});
export type Stage = z.output<typeof stage>;

export const rolloutPhase = z.enum([
  "Idle",
  "Progressing",
  "Soaking",
  "AwaitingApproval",
  "Paused",
  "Halted",
  "RolledBack",
  "Aborted",
  "Completed",
]);
export type RolloutPhase = z.output<typeof rolloutPhase>;

const stageRecord = z.strictObject({
  name: z.string(),
  hash: z.string().describe("Of the rules under which it got this far."),
  was: count("The last revision that it passed, if that is later than the stable one."),
  openedAt: time.optional(),
  healthySince: time.optional().describe("The start of its soak."),
  passedAt: time.optional(),
  had: text("One of the clusters that it last waited for, as namespace/name."),
  emptySince: time.optional().describe("When it lost the last of them, before it had passed."),
});
export type StageRecord = z.output<typeof stageRecord>;

export const rolloutFailure = z.strictObject({
  cluster: z.string().describe("As namespace/name."),
  stage: z.string(),
  message: z.string(),
  time,
});
export type RolloutFailure = z.output<typeof rolloutFailure>;

const rolloutStatus = z.strictObject({
  observedGeneration: int64.optional(),
  phase: rolloutPhase,
  message: text("What it waits for, or why it has stopped."),
  since: time.optional().describe("When it entered this phase of this stage."),
  revision: count("The Subscription's revision that is being rolled out."),
  stable: count("The last revision that reached every cluster."),
  stableBefore: z.array(z.int()).optional().describe("The last ten that were stable before it."),
  takesBack: flag("It has gone back, and Subscriptions that share its feeds follow."),
  startedAt: time.optional(),
  stage: text("The first stage that has not passed."),
  stages: z.array(stageRecord).optional(),
  updating: z
    .array(
      z.strictObject({
        cluster: z.string(),
        since: time,
        excused: flag("It was failing already, so only the deadline can fail it."),
      }),
    )
    .optional()
    .describe("Clusters that have the revision and are not healthy on it."),
  offers: z
    .array(
      z.strictObject({
        cluster: z.string(),
        objects: z.array(z.string()).describe("A hash of each shared object's next version."),
      }),
    )
    .optional()
    .describe(
      "Clusters whose turn has come, and that wait for a rollout that shares a feed. The first 256 KiB.",
    ),
  failure: rolloutFailure.optional().describe("The first one."),
  resumes: count("How many Resume actions have been carried out."),
  changesNothing: flag("Every cluster had this content already, so there is nothing to soak."),
  stableBinding: binding
    .optional()
    .describe("Where the stable revision places the app, if this one places it otherwise."),
});
export type RolloutStatus = z.output<typeof rolloutStatus>;

export const rolloutPolicies = defineKind(
  {
    apiVersion: BERTH,
    kind: "RolloutPolicy",
    plural: "rolloutpolicies",
    namespaced: true,
    shortNames: ["rp"],
    userWritten: true,
    description: "The stages through which each revision of a Subscription travels.",
    columns: [
      column("Subscription", ".spec.subscription"),
      column("Phase", ".status.phase"),
      column("Revision", ".status.revision", "integer"),
      column("Stage", ".status.stage"),
      wide(column("Message", ".status.message")),
    ],
  },
  z.strictObject({
    spec: z
      .strictObject({
        subscription: z
          .string()
          .min(1)
          .max(253)
          .meta(immutable)
          .describe("The name of a Subscription in this namespace."),
        onFailure: z
          .enum(["Halt", "RollBack"])
          .default("Halt")
          .describe("Halt stops where it is. RollBack also restores the clusters that it reached."),
        progressDeadline: duration
          .refine((value) => /[1-9]/.test(value), "must be longer than 0")
          .meta({
            pattern: DURATION.source,
            ...validations("self.matches('[1-9]')", "must be longer than 0"),
          })
          .default("10m")
          .describe("How long one cluster may take to become healthy."),
        stages: z
          .array(stage)
          .min(1)
          .max(50)
          .refine((stages) => new Set(stages.map(({ name }) => name)).size === stages.length, TWICE)
          .meta(validations("self.all(a, self.exists_one(b, a.name == b.name))", TWICE))
          .describe("In order. Clusters that no stage picks go last."),
      })
      .describe("Which Subscription, and its stages."),
    status: rolloutStatus.optional(),
  }),
);
export type RolloutPolicy = ObjectOf<typeof rolloutPolicies>;

export const rolloutVerb = z.enum(["Pause", "Resume", "Abort", "Skip"]);
export type RolloutVerb = z.output<typeof rolloutVerb>;

export const rolloutActions = defineKind(
  {
    apiVersion: BERTH,
    kind: "RolloutAction",
    plural: "rolloutactions",
    namespaced: true,
    description: "An operator's order to the rollout of one revision.",
    columns: [
      column("Revision", ".spec.revision"),
      column("Action", ".spec.action"),
      column("User", ".spec.user"),
      wide(column("Reason", ".spec.reason")),
    ],
  },
  z.strictObject({
    spec: z
      .strictObject({
        revision: z.string().describe("The name of a SubscriptionRevision in this namespace."),
        action: rolloutVerb,
        user: z.string().min(1).describe("The hub refuses any name but the requesting user's."),
        cluster: text("For Skip: the cluster not to wait for, as namespace/name."),
        reason: z.string().min(1).max(LONGEST_REASON).optional(),
      })
      .meta(
        validations(
          "self.action != 'Skip' || (has(self.cluster) && has(self.reason))",
          "a Skip needs a cluster and a reason",
        ),
      ),
  }),
);
export type RolloutAction = ObjectOf<typeof rolloutActions>;
