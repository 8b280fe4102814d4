import { z } from "zod";
import { defineKind, type ObjectOf, VALET } from "./define";
import { anyFields, stringMap, toleration } from "./fields";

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
      affinity: z
        .strictObject({
          nodeAffinity: anyFields.optional(),
          podAffinity: anyFields.optional(),
          podAntiAffinity: anyFields.optional(),
        })
        .optional(),
      tolerations: z.array(toleration).optional(),
    })
    .describe("What to set on a new pod."),
});
export type RuleSpec = z.output<typeof ruleSpec>;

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
