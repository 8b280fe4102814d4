import { z } from "zod";
import { NAMESPACE_NAME_PATTERN } from "../name-rules";
import { BERTH, column, defineKind, type ObjectOf } from "./define";
import { labelSelector } from "./fields";

/** A hub namespace has at most one Grant, of this name. */
export const GRANT_NAME = "default";

/** The verb on `grants.berth.dev` that lets a user write without a Grant. */
export const BYPASS = "bypass";

const kindFields = {
  group: z
    .string()
    .regex(/^[a-z0-9.-]*$/)
    .default("")
    .describe("The API group. Empty for the core group."),
  kind: z.string().regex(/^[A-Za-z0-9]+$/),
};

export const grantSpec = z.strictObject({
  clusters: labelSelector.describe("The clusters that its Subscriptions may use. {} is all."),
  targetNamespaces: z
    .array(z.string().regex(NAMESPACE_NAME_PATTERN))
    .describe("The member namespaces that it may deliver into. Their feeds are the team's."),
  customKinds: z
    .array(z.strictObject(kindFields))
    .optional()
    .describe("Namespaced kinds that it may deliver, besides those built into Kubernetes."),
  clusterKinds: z
    .array(
      z.strictObject({
        ...kindFields,
        names: z
          .array(z.string().regex(/^\S+$/))
          .optional()
          .describe("Only objects with these names. Absent means all."),
      }),
    )
    .optional()
    .describe("Cluster-scoped kinds that it may deliver, besides its own Namespaces."),
});
export type GrantSpec = z.output<typeof grantSpec>;

export const grants = defineKind(
  {
    apiVersion: BERTH,
    kind: "Grant",
    plural: "grants",
    namespaced: true,
    onlyName: GRANT_NAME,
    userWritten: true,
    description: "What the team of one hub namespace may deliver, and where.",
    columns: [column("Namespaces", ".spec.targetNamespaces")],
  },
  z.strictObject({ spec: grantSpec.describe("The team's clusters, namespaces and kinds.") }),
);
export type Grant = ObjectOf<typeof grants>;
