import { z } from "zod";
import { change } from "./changes";
import { named, some } from "./common";
import { post } from "./endpoint";

export const JOINT_VERBS = ["Pause", "Resume", "Abort"] as const;

/** What one order would do to each of several RolloutPolicies. `actOnRollout` gives it to those that are `due`. */
export const previewOrders = post(
  "/api/rollouts/previews",
  change.pick({ objects: true, matching: true }).extend({ action: z.enum(JOINT_VERBS) }),
  z.object({
    due: z.array(named.extend({ revision: z.int(), effect: z.string() })),
    spared: some(named.extend({ why: z.string() })),
  }),
  "read",
);
