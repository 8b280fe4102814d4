import { z } from "zod";
import { clusterRow } from "./clusters";
import { health, named, replicaCount, some, tally } from "./common";
import { get } from "./endpoint";

const subject = z.discriminatedUnion("type", [
  named.extend({ type: z.literal("cluster") }),
  named.extend({ type: z.literal("subscription") }),
  named.extend({ type: z.literal("work") }),
  /** By its RolloutPolicy's name. */
  named.extend({ type: z.literal("rollout") }),
  /** A cluster's pod rules. */
  named.extend({ type: z.literal("rules") }),
  z.object({ type: z.literal("image"), name: z.string() }),
  z.object({ type: z.literal("approval"), name: z.string(), revision: z.string() }),
]);

/** Things that need attention for one cause. */
export const attentionGroup = z.object({
  state: z.enum(["Failed", "Unknown", "Drifted", "Waiting", "Paused", "Progressing"]),
  /** In plain words, such as "A feed is missing". */
  cause: z.string(),
  subjects: some(z.object({ subject, message: z.string(), since: z.string().optional() })),
});
export type AttentionGroup = z.output<typeof attentionGroup>;

export const fleetCell = z.object({
  health,
  drifted: z.boolean(),
  replicas: replicaCount.optional(),
  images: z.array(z.string()),
});

export const overview = z.object({
  /** Worst first. */
  attention: z.array(attentionGroup),
  clusters: tally,
  subscriptions: tally,
  /** Apps by clusters, the least healthy first. A cell is null where the app is not placed. */
  matrix: z.object({
    columns: some(clusterRow),
    rows: some(named.extend({ health, cells: z.array(fleetCell.nullable()) })),
  }),
});
export type Overview = z.output<typeof overview>;

export const getOverview = get("/api/overview", z.object({}), overview, "read");
