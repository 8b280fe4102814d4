import { z } from "zod";
import { activityAction, activityEntry } from "@/lib/model/kinds/activity";
import { listQuery, pageOf } from "./common";
import { get } from "./endpoint";

export const activityRow = activityEntry
  .omit({ source: true, marks: true })
  .extend({ id: z.string() });
export type ActivityRow = z.output<typeof activityRow>;

const filters = z.object({
  ...listQuery.pick({ q: true, order: true }).shape,
  sort: z.enum(["when", "user", "action", "object"]).default("when"),
  user: z.string().max(500).optional(),
  action: activityAction.optional(),
  /** Days in UTC, both included. */
  from: z.iso.date().optional(),
  to: z.iso.date().optional(),
});
export type ActivityFilters = z.output<typeof filters>;

/** Who did what, the latest first. A team sees what concerns its own objects. */
export const listActivity = get(
  "/api/activity",
  listQuery.extend(filters.shape),
  pageOf(activityRow).and(z.object({ users: z.array(z.string()) })),
  "read",
);

/** Every entry that fits the filters, as the text of a file. */
export const exportActivity = get(
  "/api/activity/export",
  filters.extend({ format: z.enum(["csv", "json"]).default("csv") }),
  z.object({ name: z.string(), text: z.string() }),
  "read",
);
