import { z } from "zod";
import { updateCause } from "@/lib/model/kinds/history";
import { LONGEST_REASON, rolloutPhase, rolloutVerb } from "@/lib/model/kinds/rollout";
import { feed, listQuery, named, pageOf, some, sortedBy } from "./common";
import { get, post } from "./endpoint";

export type { RolloutPhase, RolloutVerb } from "@/lib/model/kinds/rollout";

/** Its namespace and name are the RolloutPolicy's. */
export const rolloutRow = named.extend({
  subscription: named,
  phase: rolloutPhase,
  message: z.string(),
  since: z.string().optional(),
  revision: z.int().optional(),
  author: z.string().optional(),
  /** The first that has not passed. */
  stage: z.string().optional(),
});
export type RolloutRow = z.output<typeof rolloutRow>;

/** Those that need somebody come first. */
export const listRollouts = get(
  "/api/rollouts",
  listQuery.extend({
    phase: rolloutPhase.optional(),
    sort: z.enum(["phase", "name", "subscription", "since"]).default("phase"),
  }),
  pageOf(rolloutRow),
  "read",
);

export const stageRules = z.object({
  name: z.string(),
  /** As kubectl's -l flag would have it. */
  selector: z.string(),
  soak: z.string().optional(),
  maxConcurrent: z.string().optional(),
  requireApproval: z.boolean(),
});
export type StageRules = z.output<typeof stageRules>;

export const stageView = stageRules.extend({
  state: z.enum([
    "Pending",
    "AwaitingApproval",
    "Updating",
    "Soaking",
    "Paused",
    "Passed",
    "Failed",
    "Stopped",
  ]),
  since: z.string().optional(),
  soaksUntil: z.string().optional(),
  approvedBy: z.string().optional(),
  /** Why it proves nothing. */
  note: z.string().optional(),
  /** Of those that are waited for, how many are healthy on the revision. */
  clusters: z.object({ healthy: z.int(), total: z.int() }),
});
export type StageView = z.output<typeof stageView>;

export const rolloutCluster = named.extend({
  stage: z.string(),
  /** Stable: it is on the revision to which the rollout has returned. */
  state: z.enum([
    "Failed",
    "Unknown",
    "Updating",
    "Paused",
    "Pending",
    "Skipped",
    "Healthy",
    "Stable",
  ]),
  /** The one that it has been given. */
  revision: z.int().optional(),
  message: z.string(),
  since: z.string().optional(),
  deadline: z.string().optional(),
  /** The rollout waits for it, or stopped at it. */
  blocks: z.boolean(),
});
export type RolloutCluster = z.output<typeof rolloutCluster>;

export const rolloutEvent = z.object({
  what: z.string(),
  who: z.string(),
  reason: z.string().optional(),
  when: z.string().optional(),
});

export const rolloutDetail = rolloutRow.extend({
  onFailure: z.enum(["Halt", "RollBack"]),
  progressDeadline: z.string(),
  stable: z.int().optional(),
  /** Absent for the moment before Berth has recorded the revision. */
  cause: updateCause.optional(),
  startedAt: z.string().optional(),
  failure: z
    .object({ cluster: named, stage: z.string(), message: z.string(), time: z.string() })
    .optional(),
  /** Why the Subscription holds still, whatever the rollout would do. */
  obstacle: z.string().optional(),
  stages: z.array(stageView),
  /** Past one page, those that hold the rollout up come first. */
  clusters: pageOf(rolloutCluster),
  /** What people have done to this rollout, newest first. */
  events: some(rolloutEvent),
  /** The actions that make sense now. */
  actions: z.array(rolloutVerb),
  /** Why the caller may not approve the gate. */
  cannotApprove: z.string().optional(),
  /** The revision to offer for a rollback, named for a change with the action `rollback`. */
  fallback: z.object({ sequence: z.int(), object: feed }).optional(),
});
export type RolloutDetail = z.output<typeof rolloutDetail>;

export const getRollout = get(
  "/api/rollouts/:namespace/:name",
  named.extend(sortedBy("name", "state", "revision", "since").shape),
  rolloutDetail,
  "read",
);

const order = named.extend({
  /** The one that the caller has looked at. Fails as Stale if another is being rolled out. */
  revision: z.int(),
  reason: z.string().trim().max(LONGEST_REASON).optional(),
});

/** Skip needs a `cluster`, as `namespace/name`, and a reason. */
export const actOnRollout = post(
  "/api/rollouts/:namespace/:name/actions",
  order.extend({
    action: rolloutVerb,
    cluster: z.string().optional(),
    /** With false, a Resume only ends a pause, and fails as Stale if the rollout has failed or been aborted. */
    retry: z.boolean().optional(),
  }),
  z.object({ done: z.string() }),
  "edit",
);

/** Fails as Stale unless this stage of this revision waits. A rejection aborts the revision for good. */
export const decideGate = post(
  "/api/rollouts/:namespace/:name/gate",
  order.extend({ stage: z.string(), decision: z.enum(["Approved", "Rejected"]) }),
  z.object({ done: z.string() }),
  "approve",
);

/** In a preview: the stages that a change will take. */
export const rolloutOutlook = z.object({
  policy: z.string(),
  onFailure: rolloutDetail.shape.onFailure,
  stages: z.array(
    stageRules.extend({
      /** Those that change, and how many the stage has in all. */
      changing: some(z.string()),
      clusters: z.int(),
      note: z.string().optional(),
    }),
  ),
});
export type RolloutOutlook = z.output<typeof rolloutOutlook>;

/** Nothing more will happen unless somebody acts. */
export function hasStopped(phase: RolloutRow["phase"]): boolean {
  return phase === "Halted" || phase === "RolledBack" || phase === "Aborted";
}

export const PHASE_WORDS: Record<RolloutRow["phase"], string> = {
  Idle: "Idle",
  Progressing: "Rolling out",
  Soaking: "Soaking",
  AwaitingApproval: "Awaiting approval",
  Paused: "Paused",
  Halted: "Halted",
  RolledBack: "Rolled back",
  Aborted: "Aborted",
  Completed: "Completed",
};

/** Such as `needs approval, 25% at a time, soak 5m`. */
export function rulesInWords({ requireApproval, maxConcurrent, soak }: StageRules): string {
  return [
    requireApproval && "needs approval",
    maxConcurrent && `${maxConcurrent} at a time`,
    soak && `soak ${soak}`,
  ]
    .filter(Boolean)
    .join(", ");
}
