import { z } from "zod";
import { feed, listQuery, named, overrideName, pageOf, some } from "./common";
import { get } from "./endpoint";

/** One release of an override's revision, or its rejection. */
export const release = z.object({
  revision: z.string(),
  override: overrideName,
  sequence: z.int(),
  /** The revision deletes the override. */
  deleted: z.boolean(),
  /** Update: it rode along. Placement: it came with a newly placed object. */
  how: z.enum(["Approval", "Rejection", "ApplyNow", "Update", "Placement"]),
  /** The approver, or the author of what released it. Absent if that is not known. */
  who: z.string().optional(),
  when: z.string().optional(),
  /** In plain words, with any reason that was given. */
  why: z.string(),
  /** Where it holds, if not everywhere. */
  subscription: named.optional(),
  clusters: some(named).optional(),
  /** Applying `restorable` with the action `restore` brings this content back. Absent if it is the current one. */
  restorable: feed.optional(),
});
export type Release = z.output<typeof release>;

/** Newest first. With `kind` and `name`, only one override's. */
export const listReleases = get(
  "/api/releases",
  listQuery.extend({
    ...overrideName.partial().shape,
    sort: z.enum(["when", "name", "who"]).default("when"),
  }),
  pageOf(release),
  "read",
);
