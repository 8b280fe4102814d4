import { z } from "zod";
import { BERTH, column, defineKind, type ObjectOf, wide } from "./define";
import { anyFields, count, feed, feedFields, flag, immutable, text, time } from "./fields";
import { globalizationSpec, overrideName } from "./override";
import { subscriptionSpec } from "./subscription";

/** The one Hub object has this name. */
export const HUB_NAME = "hub";

export const approvalPolicy = z.enum(["OnUpdate", "Required"]);
export type ApprovalPolicy = z.output<typeof approvalPolicy>;

export const hubs = defineKind(
  {
    apiVersion: BERTH,
    kind: "Hub",
    plural: "hubs",
    namespaced: false,
    description: "The identity and the policy of this hub.",
    columns: [column("ID", ".spec.id"), column("Approvals", ".spec.approvalPolicy")],
  },
  z.strictObject({
    spec: z.strictObject({
      id: z.string().min(1).meta(immutable).describe("Members know their hub by a hash of this."),
      approvalPolicy: approvalPolicy
        .default("OnUpdate")
        .describe(
          "Under Required, no override ships until somebody other than its author approves it.",
        ),
    }),
  }),
);
export type Hub = ObjectOf<typeof hubs>;

export const feedSnapshots = defineKind(
  {
    apiVersion: BERTH,
    kind: "FeedSnapshot",
    plural: "feedsnapshots",
    namespaced: true,
    description: "An unchanging copy of a feed, named by its content.",
    columns: [column("Kind", ".spec.feed.kind"), column("Feed", ".spec.feed.name")],
  },
  z.strictObject({ spec: z.strictObject({ feed, object: anyFields }) }),
);
export type FeedSnapshot = ObjectOf<typeof feedSnapshots>;

/** Upgrade: nothing changed, but the revision before it dates from when overrides were not recorded. */
export const updateCause = z.enum([
  "Created",
  "SubscriptionUpdate",
  "FeedUpdate",
  "OverrideUpdate",
  "Rollback",
  "Upgrade",
]);
export type UpdateCause = z.output<typeof updateCause>;

const releasedOverride = z.strictObject({
  revision: z.string().describe("The name of an OverrideRevision."),
  clusters: z.array(z.string()).optional().describe("It is released only for these."),
});
export type ReleasedOverride = z.output<typeof releasedOverride>;

export const subscriptionRevisions = defineKind(
  {
    apiVersion: BERTH,
    kind: "SubscriptionRevision",
    plural: "subscriptionrevisions",
    namespaced: true,
    description: "An unchanging copy of a Subscription, with its feeds and released overrides.",
    columns: [
      column("Subscription", ".spec.subscription"),
      column("Revision", ".spec.sequence", "integer"),
      column("Cause", ".spec.cause"),
      column("Author", ".spec.author"),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      subscription: z.string(),
      sequence: z.int32().min(1),
      cause: updateCause,
      author: text("Absent if the change was not made through Berth."),
      content: subscriptionSpec,
      feeds: z.array(
        z.strictObject({
          ...feedFields,
          snapshot: z.string(),
          sealed: text("For a chart: the sealed Secret that holds its login and secret values."),
        }),
      ),
      overrides: z.array(releasedOverride).optional().describe("Absent if they were not recorded."),
      basis: count("The first revision with this spec and these feeds, if that is an earlier one."),
      restores: count("For a rollback: the revision that it brought back."),
    }),
  }),
);
export type SubscriptionRevision = ObjectOf<typeof subscriptionRevisions>;

const ride = z.strictObject({
  subscription: z.string().describe("As namespace/name."),
  revision: z.int32().describe("The Subscription's revision that took it along."),
  cause: updateCause,
  author: text("Who made that update, if it was made through Berth."),
  time,
});
export type Ride = z.output<typeof ride>;

export const overrideRevisions = defineKind(
  {
    apiVersion: BERTH,
    kind: "OverrideRevision",
    plural: "overriderevisions",
    namespaced: true,
    description: "An unchanging record of one edit, or of the deletion, of an override.",
    columns: [
      column("Kind", ".spec.override.kind"),
      column("Override", ".spec.override.name"),
      column("Revision", ".spec.sequence", "integer"),
      column("Policy", ".spec.content.overridePolicy"),
      column("Author", ".spec.author"),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      override: overrideName,
      sequence: z.int32().min(1),
      author: text("Absent if the change was not made through Berth."),
      deleted: flag("The override was deleted. Its content is what it last said."),
      needsApproval: flag("It was written under the policy Required."),
      content: globalizationSpec,
      secretRef: text("For an override of a Secret: the sealed Secret that holds its patches."),
    }),
    status: z
      .strictObject({
        rides: z.array(ride).optional().describe("Updates that released it without an approval."),
        placements: z
          .array(z.strictObject({ subscription: z.string(), cluster: z.string(), time }))
          .optional()
          .describe("The latest newly placed objects that it shipped with, for the record."),
      })
      .optional(),
  }),
);
export type OverrideRevision = ObjectOf<typeof overrideRevisions>;

export const approvals = defineKind(
  {
    apiVersion: BERTH,
    kind: "Approval",
    plural: "approvals",
    namespaced: true,
    description: "A person's decision on one revision of an override, or on one gate of a rollout.",
    columns: [
      column("Revision", ".spec.revision"),
      column("Decision", ".spec.decision"),
      column("Approver", ".spec.approver"),
      wide(column("Reason", ".spec.reason")),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      revision: z
        .string()
        .describe("The name of an OverrideRevision, or namespace/name of a SubscriptionRevision."),
      stage: text("With a SubscriptionRevision: the stage of its RolloutPolicy that may start."),
      decision: z.enum(["Approved", "Rejected"]),
      approver: z.string().min(1).describe("The hub refuses any name but the requesting user's."),
      clusters: z
        .array(z.string())
        .min(1)
        .optional()
        .describe("Approve only for these, as namespace/name. Absent means all clusters."),
      reason: z.string().max(2000).optional(),
    }),
  }),
);
export type Approval = ObjectOf<typeof approvals>;
