import { z } from "zod";

/** Optional text, number or flag with its description, which is most of any schema. */
export const text = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().optional().describe(description);
export const count = (description: string): z.ZodOptional<z.ZodInt32> =>
  z.int32().optional().describe(description);
export const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);

export const int64 = z.int().meta({ format: "int64" });
export const time = z.string().meta({ format: "date-time" });
export const bytes = z.string().meta({ format: "byte" });
export const stringMap = z.record(z.string(), z.string());

export const anyFields = z
  .record(z.string(), z.unknown())
  .meta({ "x-kubernetes-preserve-unknown-fields": true });

export const quantity = z.unknown().meta({ "x-kubernetes-int-or-string": true });
export const resourceList = z.record(z.string(), quantity);

/** An API server stores such a field as it comes, so its readers must check it. */
export const UNCHECKED = { unchecked: true };

/** Makes an API server check a value against a rule in CEL. */
export function validations(rule: string, message: string): Record<string, unknown> {
  return { "x-kubernetes-validations": [{ rule, message }] };
}

/** Makes an API server refuse any later change to the field. */
export const immutable = validations("self == oldSelf", "cannot be changed");

/** A field of the API that Berth does not carry out. Left out of a CRD, it could be dropped in silence. */
export function refused<T extends z.ZodType>(schema: T, name: string): z.ZodOptional<T> {
  const message = `${name} is not supported by Berth`;
  return schema
    .refine(() => false, { message })
    .meta(validations("false", message))
    .optional()
    .describe("Not supported.");
}

export const clusterId = z.string().regex(/[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}/);

export const feedFields = {
  apiVersion: z.string().describe("The object's group and version, such as apps/v1."),
  kind: z.string().describe("The object's kind, such as Deployment."),
  name: z.string().describe("The object's name."),
  namespace: text("The object's namespace. Leave it out for a cluster-scoped object."),
};
export const feed = z.strictObject(feedFields);
export type Feed = z.output<typeof feed>;

const requirement = z.strictObject({
  key: z.string().describe("The label to test."),
  operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]).describe("How to test it."),
  values: z.array(z.string()).optional().describe("For In and NotIn: the values to compare with."),
});

export const labelSelector = z.strictObject({
  matchLabels: stringMap.optional().describe("Labels that must all have these values."),
  matchExpressions: z.array(requirement).optional().describe("Tests that must all pass."),
});
export type LabelSelector = z.output<typeof labelSelector>;

const EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"] as const;

export const taint = z.strictObject({
  key: z.string().describe("What a toleration must name."),
  value: text("What a toleration with the operator Equal must also name."),
  effect: z
    .enum(EFFECTS)
    .describe("NoSchedule bars new placement. NoExecute also removes what is placed."),
  timeAdded: time.optional().describe("When the taint was set; tolerationSeconds count from here."),
});
export type Taint = z.output<typeof taint>;

export const toleration = z.strictObject({
  key: text("The taint to tolerate. Empty, with the operator Exists, tolerates every taint."),
  operator: z
    .enum(["", "Equal", "Exists"])
    .optional()
    .describe("Equal, the default, compares the value too. Exists takes any value."),
  value: text("The taint's value, for the operator Equal."),
  effect: z
    .enum(["", ...EFFECTS])
    .optional()
    .describe("The effect to tolerate. Empty means every effect."),
  tolerationSeconds: int64.optional().describe("How long to stay under a NoExecute taint."),
});
export type Toleration = z.output<typeof toleration>;

export const condition = z.strictObject({
  type: z.string(),
  status: z.enum(["True", "False", "Unknown"]),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: time,
  observedGeneration: int64.optional(),
});
export type Condition = z.output<typeof condition>;

/** From best to worst. */
export const HEALTHS = ["Ready", "Progressing", "Unknown", "Failed"] as const;
export const health = z.enum(HEALTHS);
export type Health = z.output<typeof health>;

export const tally = z.strictObject({
  Ready: z.int32(),
  Progressing: z.int32(),
  Unknown: z.int32(),
  Failed: z.int32(),
});
export type Tally = z.output<typeof tally>;

/** A change that someone else made to a delivered object. It never holds a value. */
export const drift = z.strictObject({
  time: time.describe("When it was last noticed."),
  deleted: flag("The whole object was deleted."),
  fields: z
    .array(z.string())
    .optional()
    .describe("The fields that differed, such as spec.replicas."),
  manager: text("The field manager that made the change. Kubernetes records none for a removal."),
  repaired: z.boolean().describe("False while delivery is paused, or the repair is refused."),
  count: count("How often it has happened in a row, if more than once."),
});
export type Drift = z.output<typeof drift>;
