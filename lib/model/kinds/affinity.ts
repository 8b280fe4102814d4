import { z } from "zod";
import { labelSelector } from "./fields";

export const nodeTest = z.strictObject({
  key: z.string(),
  operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
  values: z.array(z.string()).optional(),
});
export type NodeTest = z.output<typeof nodeTest>;

const nodeTerm = z.strictObject({
  matchExpressions: z.array(nodeTest).optional().describe("Tests of the node's labels."),
  matchFields: z.array(nodeTest).optional().describe("Tests of the node's metadata.name."),
});
export type NodeTerm = z.output<typeof nodeTerm>;

const podTerm = z.strictObject({
  topologyKey: z.string().min(1).describe("The node label whose values are the domains."),
  labelSelector: labelSelector.optional(),
  namespaces: z.array(z.string()).optional(),
  namespaceSelector: labelSelector.optional(),
  matchLabelKeys: z.array(z.string()).optional(),
  mismatchLabelKeys: z.array(z.string()).optional(),
});
export type PodTerm = z.output<typeof podTerm>;

const weight = z.int32().min(1).max(100);

const amongPods = z.strictObject({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm).optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z
    .array(z.strictObject({ weight, podAffinityTerm: podTerm }))
    .optional(),
});

/** A pod's affinity, as Kubernetes defines it. */
export const affinity = z.strictObject({
  nodeAffinity: z
    .strictObject({
      requiredDuringSchedulingIgnoredDuringExecution: z
        .strictObject({
          nodeSelectorTerms: z.array(nodeTerm).min(1).describe("A node must pass one of them."),
        })
        .optional(),
      preferredDuringSchedulingIgnoredDuringExecution: z
        .array(z.strictObject({ weight, preference: nodeTerm }))
        .optional(),
    })
    .optional(),
  podAffinity: amongPods.optional(),
  podAntiAffinity: amongPods.optional(),
});
export type Affinity = z.output<typeof affinity>;
