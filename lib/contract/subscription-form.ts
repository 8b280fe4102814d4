import { z } from "zod";
import { impact } from "./changes";
import { inputIssue } from "./common";
import { get, post } from "./endpoint";
import { explainPlacement, explanation } from "./placement";

export const draftPlacement = z.object({
  explanation,
  /** The hub has a Subscription of this name. */
  exists: z.boolean(),
  reach: impact.shape.reach,
  blockers: z.array(inputIssue),
});
export type DraftPlacement = z.output<typeof draftPlacement>;

/** Where one Subscription would be placed if `text` were applied. Writes nothing, and asks no member. */
export const previewPlacement = post(
  "/api/placements/previews",
  explainPlacement.input.omit({ namespace: true, name: true }).extend({ text: z.string() }),
  draftPlacement,
  "read",
);

/** The most common labels of the fleet's clusters, each with its most common values. */
export const listClusterLabels = get(
  "/api/cluster-labels",
  z.object({}),
  z.object({
    labels: z.array(
      z.object({
        key: z.string(),
        values: z.array(z.object({ value: z.string(), clusters: z.int() })),
      }),
    ),
  }),
  "read",
);
export type ClusterLabel = z.output<typeof listClusterLabels.output>["labels"][number];
