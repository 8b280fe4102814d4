import { z } from "zod";
import { health } from "./common";
import { get } from "./endpoint";
import { segment, servedPage, servedPageEnd } from "./live";

/* The objects of a Clusternet or an OCM that runs on the hub. They are read there with the caller's own rights. */

/** `kind` is an `id` of `listForeignKinds`. */
export const foreignScope = z.object({
  kind: z.string().max(253),
  in: segment.optional(),
  selector: z.string().max(1000).optional(),
});
export type ForeignScope = z.output<typeof foreignScope>;

export const foreignKind = z.object({
  id: z.string(),
  system: z.string(),
  kind: z.string(),
  group: z.string(),
  /** Absent if the hub does not serve the kind. */
  namespaced: z.boolean().optional(),
});
export type ForeignKindView = z.output<typeof foreignKind>;

export const listForeignKinds = get(
  "/api/foreign/kinds",
  z.object({}),
  z.object({ kinds: z.array(foreignKind) }),
  "signedIn",
);

export const foreignRow = z.object({
  namespace: z.string().optional(),
  name: z.string(),
  created: z.string().optional(),
  /** What the other system has reported. Absent for a kind that has no status. */
  health: health.optional(),
  message: z.string(),
  /** What is delivered for it, or to it. */
  related: foreignScope.extend({ title: z.string() }).optional(),
});
export type ForeignRow = z.output<typeof foreignRow>;

export const listForeignObjects = get(
  "/api/foreign/objects",
  foreignScope.extend(servedPage.shape),
  servedPageEnd.extend({ rows: z.array(foreignRow) }),
  "signedIn",
);

export const getForeignObject = get(
  "/api/foreign/object",
  foreignScope.omit({ selector: true }).extend({ name: segment }),
  z.object({ yaml: z.string() }),
  "signedIn",
);
