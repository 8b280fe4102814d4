import { z } from "zod";
import { named, pageOf, sortedBy } from "./common";
import { get, post } from "./endpoint";

/** Those that need an operator first. */
export const MOVE_STATES = ["Blocked", "Moving", "Waiting", "Stays", "Moved"] as const;

export const moveRow = named.extend({
  state: z.enum(MOVE_STATES),
  message: z.string(),
  /** The replicas that the cluster is still told to run. */
  replicas: z.int(),
});
export type MoveRow = z.output<typeof moveRow>;

export const evacuation = z.object({
  /** Nothing is blocked, moving or waiting. */
  done: z.boolean(),
  /** How many Subscriptions are in each state. */
  tally: z.record(z.enum(MOVE_STATES), z.int()),
  apps: pageOf(moveRow),
});
export type Evacuation = z.output<typeof evacuation>;

/** The progress of a drain or a failover. With `ifDrained`, how a drain would begin. */
export const getEvacuation = get(
  "/api/clusters/:namespace/:name/evacuation",
  named
    .extend(sortedBy("name", "state", "replicas").shape)
    .extend({ ifDrained: z.enum(["yes", "no"]).default("no") }),
  evacuation,
  "read",
);

export const trouble = z.object({
  /** The member's API server is off. */
  away: z.boolean(),
  /** The images whose containers crash on it. */
  crashing: z.array(z.string().regex(/^[^\s,]{1,500}$/)).max(50),
});

/** Stages trouble on a member of a sandbox. What is not named stays as it is. */
export const rehearse = post(
  "/api/clusters/:namespace/:name/rehearsal",
  named.extend(trouble.partial().shape),
  trouble,
  "manageClusters",
);
