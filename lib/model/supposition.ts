import { z } from "zod";
import { feed, taint } from "./kinds/fields";
import { NAMESPACE_NAME_PATTERN } from "./name-rules";

/** A cluster's name, its `namespace/name`, or a label as `key=value`, such as a whole region's. */
const clusters = z.string().min(1).max(600);

/** Something that might happen to the fleet. */
export const supposition = z.discriminatedUnion("type", [
  z.object({ type: z.literal("remove"), clusters }),
  z.object({ type: z.literal("taint"), clusters, taint }),
  /** Without a value, the label is taken off. */
  z.object({
    type: z.literal("label"),
    clusters,
    key: z.string().min(1),
    value: z.string().optional(),
  }),
  z.object({
    type: z.literal("add"),
    like: clusters,
    name: z.string().regex(NAMESPACE_NAME_PATTERN),
  }),
  z.object({ type: z.literal("scale"), feed, replicas: z.int32().min(0) }),
  /** The Dynamic Subscriptions that the other suppositions concern; alone, all of them. */
  z.object({ type: z.literal("rebalance") }),
]);
export type Supposition = z.output<typeof supposition>;
