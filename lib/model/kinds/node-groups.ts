import { z } from "zod";
import { column, defineKind, type ObjectOf, VALET } from "./define";
import { int64, stringMap, text, validations } from "./fields";

const percent = z.int32().min(0).max(100);

const assignment = z.strictObject({
  name: z
    .string()
    .max(63)
    .regex(/^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/)
    .describe("The value of the label and the taint."),
  mode: z
    .enum(["", "LabelOnly", "LabelAndTaint"])
    .optional()
    .describe("What is written to a node. The default is LabelOnly."),
  taintEffect: z
    .enum(["", "NoSchedule", "PreferNoSchedule", "NoExecute"])
    .optional()
    .describe("For LabelAndTaint. The default is NoSchedule."),
  numDesired: z.int32().min(0).optional().describe("How many nodes it wants."),
  percentDesired: percent.optional().describe("Of the matched nodes. The larger request wins."),
  schedulingMode: z
    .enum(["", "PackLeft"])
    .optional()
    .describe("PackLeft steers new pods to the fullest nodes."),
  packLeft: z
    .strictObject({
      fullPercent: percent
        .optional()
        .describe("A node above this stays in use. The default is 80."),
      numAvoid: z
        .int32()
        .min(0)
        .optional()
        .describe("The nodes to keep in reserve. The default is 1."),
      percentAvoid: percent.optional().describe("The same, of its nodes. The larger request wins."),
    })
    .optional(),
});
export type Assignment = z.output<typeof assignment>;

export const groupStatus = z.strictObject({
  numMatched: int64.optional().describe("The nodes that match and are not protected."),
  state: z.enum(["Satisfied", "NotSatisfied", "Error"]).optional(),
  message: text("What is short, or what went wrong."),
  observedGeneration: int64.optional(),
  assignmentStates: z
    .array(
      z.strictObject({
        name: z.string(),
        numDesired: int64,
        numAssigned: int64,
        satisfied: z.boolean(),
      }),
    )
    .optional(),
});
export type GroupStatus = z.output<typeof groupStatus>;

export const groupSpec = z.strictObject({
  targetLabels: stringMap
    .optional()
    .describe("Labels that a node must have. Without any, all match."),
  assignments: z
    .array(assignment)
    .max(200)
    .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] })
    .optional()
    .describe("The highest priority first."),
  defaultAssignment: assignment.optional().describe("Takes the nodes that are left."),
});
export type GroupSpec = z.output<typeof groupSpec>;

/** A group, as a ClusterInventory has it. Its status is absent while that is about an earlier spec. */
export const reportedGroup = z.strictObject({
  name: z.string(),
  spec: groupSpec,
  status: groupStatus.optional(),
  deleting: z.boolean().optional(),
});
export type ReportedGroup = z.output<typeof reportedGroup>;

const UNIQUE_NAMES = "must give each assignment a name of its own";

export const nodeAssignmentGroups = defineKind(
  {
    apiVersion: VALET,
    kind: "NodeAssignmentGroup",
    plural: "nodeassignmentgroups",
    namespaced: false,
    shortNames: ["nag", "nags"],
    longestName: 63,
    description: "Labels and taints shares of a cluster's nodes.",
    columns: [column("Matched", ".status.numMatched", "integer"), column("State", ".status.state")],
  },
  z.strictObject({
    spec: groupSpec
      .refine(({ assignments = [], defaultAssignment }) => {
        const names = [...assignments, defaultAssignment].map((each) => each?.name);
        return new Set(names).size === names.length;
      }, UNIQUE_NAMES)
      .meta(
        validations(
          "!has(self.defaultAssignment) || !has(self.assignments) || self.assignments.all(a, a.name != self.defaultAssignment.name)",
          UNIQUE_NAMES,
        ),
      ),
    // So a group that no agent has seen yet does not pass for one that is carried out.
    status: groupStatus.optional().meta({ default: { observedGeneration: 0 } }),
  }),
);
export type NodeAssignmentGroup = ObjectOf<typeof nodeAssignmentGroups>;
