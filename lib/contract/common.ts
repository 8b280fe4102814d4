import { z } from "zod";

export { drift, feed, health, tally } from "@/lib/model/kinds/fields";
export type { Drift, Feed, Health, Tally } from "@/lib/model/kinds/fields";
export { overrideName } from "@/lib/model/kinds/override";
export type { OverrideName } from "@/lib/model/kinds/override";

/** A Subscription or a cluster. */
export const named = z.object({ namespace: z.string(), name: z.string() });
export type Named = z.output<typeof named>;

export const paging = z.object({
  page: z.coerce.number<number>().int().min(1).default(1),
  size: z.coerce.number<number>().int().min(1).max(200).default(50),
});
export type Paging = z.output<typeof paging>;

export const listQuery = paging.extend({
  /** A label selector, as kubectl's -l takes it, and words that a row must all contain. */
  q: z.string().max(500).default(""),
  order: z.enum(["asc", "desc"]).default("asc"),
});
export type ListQuery = z.output<typeof listQuery>;

/** For a table inside a detail page, which has an order of its own until a column is chosen. */
export function sortedBy<const Key extends string>(
  ...keys: [Key, ...Key[]]
): z.ZodObject<typeof listQuery.shape & { sort: z.ZodOptional<z.ZodEnum<{ [K in Key]: K }>> }> {
  return listQuery.extend({ sort: z.enum(keys).optional() });
}

export interface Page<T> {
  items: T[];
  total: number;
  page: number;
  size: number;
}

export function pageOf<T extends z.ZodType>(item: T): z.ZodType<Page<z.output<T>>> {
  return z.object({ items: z.array(item), total: z.int(), page: z.int(), size: z.int() });
}

/** The first of a list that may be long, and how many there are in all. */
export interface Some<T> {
  items: T[];
  total: number;
}

export function some<T extends z.ZodType>(item: T): z.ZodType<Some<z.output<T>>> {
  return z.object({ items: z.array(item), total: z.int() });
}

export const position = z.object({ file: z.string(), line: z.int(), column: z.int() });
export const inputIssue = position.extend({ message: z.string() });

export const problem = z.object({
  code: z.string(),
  message: z.string(),
  cluster: z.string().optional(),
  /** Where in the submitted files the cause is, if it is there. */
  source: position.optional(),
});
export type Problem = z.output<typeof problem>;

export const excludedCluster = named.extend({ reason: z.string(), message: z.string() });

/** Ready against wanted replicas. `ready` is absent while it is unknown. */
export const replicaCount = z.object({
  ready: z.int().optional(),
  wanted: z.int(),
  /** An autoscaler sets the count, or a part of it, so `wanted` is the live one. */
  autoscaled: z.boolean().optional(),
});
export type ReplicaCount = z.output<typeof replicaCount>;

export const strategy = z.enum(["Replication", "Static", "Dynamic"]);
export type Strategy = z.output<typeof strategy>;
