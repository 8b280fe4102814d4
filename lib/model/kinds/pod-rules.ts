import { z } from "zod";
import { affinity } from "./affinity";
import { defineKind, type ObjectOf, VALET } from "./define";
import { count, flag, stringMap, text, toleration } from "./fields";

export const ruleSpec = z.strictObject({
  targetLabels: stringMap
    .optional()
    .describe("Labels that a pod must have. Without any, all match."),
  scheduling: z
    .strictObject({
      mergeStrategy: z
        .enum(["", "OverwriteAll"])
        .optional()
        .describe("Each field that the rule sets replaces the pod's."),
      nodeSelector: stringMap.optional(),
      affinity: affinity.optional(),
      tolerations: z.array(toleration).optional(),
    })
    .describe("What to set on a new pod."),
});
export type RuleSpec = z.output<typeof ruleSpec>;

export const rule = z.strictObject({
  namespace: text("Absent for a cluster rule."),
  name: z.string(),
  spec: ruleSpec,
});
export type Rule = z.output<typeof rule>;

export const rulesReport = z.strictObject({
  items: z.array(rule),
  omitted: count("Rules that were left out to keep this object small."),
  optIn: flag("Rules apply only in namespaces that ask for them."),
  exceptions: z
    .array(z.string())
    .describe("The namespaces that opt out or, under optIn, those that opt in."),
});
export type RulesReport = z.output<typeof rulesReport>;

export const podAssignmentRules = defineKind(
  {
    apiVersion: VALET,
    kind: "PodAssignmentRule",
    plural: "podassignmentrules",
    namespaced: true,
    shortNames: ["par", "pars"],
    description: "Sets scheduling fields on new pods in its namespace.",
  },
  z.strictObject({ spec: ruleSpec }),
);

export const clusterPodAssignmentRules = defineKind(
  {
    apiVersion: VALET,
    kind: "ClusterPodAssignmentRule",
    plural: "clusterpodassignmentrules",
    namespaced: false,
    shortNames: ["cpar", "cpars"],
    description: "Sets scheduling fields on new pods in every namespace.",
  },
  z.strictObject({ spec: ruleSpec }),
);
/** Of either kind. */
export type PodAssignmentRule = ObjectOf<typeof podAssignmentRules>;
