import { z } from "zod";
import { BERTH, column, defineKind, type ObjectOf } from "./define";
import { feed, text, time } from "./fields";

export const activityAction = z.enum([
  "Applied",
  "Deleted",
  "Approved",
  "Rejected",
  "RolledBack",
  "Paused",
  "Resumed",
  "Aborted",
  "Skipped",
  "Rebalanced",
  "Cordoned",
  "Drained",
  "Uncordoned",
]);

export const activityEntry = z.strictObject({
  time,
  user: text("Absent if the change was not made through Berth, and so names nobody."),
  action: activityAction,
  object: feed.describe("What was acted on. A Manifest goes by its feed."),
  feed: feed.optional().describe("For an override: what it patches."),
  detail: text("The revision, stage or reason."),
  source: z.string().describe("The hub object that this was read from, as kind/namespace/name."),
  marks: z
    .record(z.string(), z.string())
    .optional()
    .describe(
      "What the source was like then, to tell its next change by. Absent once it is deleted.",
    ),
});
export type ActivityEntry = z.output<typeof activityEntry>;

export const activityRecords = defineKind(
  {
    apiVersion: BERTH,
    kind: "ActivityRecord",
    plural: "activityrecords",
    namespaced: true,
    description: "An unchanging part of the log of who did what.",
    columns: [
      column("User", ".spec.entries[0].user"),
      column("Action", ".spec.entries[0].action"),
      column("Kind", ".spec.entries[0].object.kind"),
      column("Object", ".spec.entries[0].object.name"),
    ],
  },
  z.strictObject({
    spec: z.strictObject({
      sequence: z.int32().min(1),
      entries: z.array(activityEntry).describe("The oldest first."),
    }),
  }),
);
export type ActivityRecord = ObjectOf<typeof activityRecords>;
