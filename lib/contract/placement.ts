import { z } from "zod";
import { supposition } from "@/lib/model/supposition";
import { impact } from "./changes";
import { feed, listQuery, named, pageOf, problem, some, strategy } from "./common";
import { get, post } from "./endpoint";

export type { Supposition } from "@/lib/model/supposition";

export const funnelStep = z.object({
  /** What the clusters that remain have in common, such as "Match a subscriber". */
  step: z.string(),
  remaining: z.int(),
  dropped: z.int(),
});
export type FunnelStep = z.output<typeof funnelStep>;

export const verdict = named.extend({
  /** Idle: bound, but with no replica. Waiting: it fits, but a problem holds the Subscription. */
  outcome: z.enum(["Chosen", "Idle", "Waiting", "Excluded"]),
  /** One word for what decided, such as UntoleratedTaint. */
  reason: z.string(),
  /** The place in `funnel` of the step that dropped it. Absent if it passed them all. */
  droppedAt: z.int().optional(),
  /** What decided, in plain words with the numbers. */
  summary: z.string(),
  /** The other facts that counted. */
  details: z.array(z.string()),
  /** For a cluster that passed the filters. `room` is for more replicas, and absent if unknown. */
  workloads: z.array(
    z.object({ feed, replicas: z.int(), room: z.int().optional(), message: z.string() }),
  ),
});
export type Verdict = z.output<typeof verdict>;

/** One workload's replicas by the values of one cluster label. */
export const domainSplit = z.object({
  feed,
  key: z.string(),
  /** Absent where the label is shown only for orientation. */
  constraint: z.object({ maxSkew: z.int(), hard: z.boolean(), met: z.boolean() }).optional(),
  /** The fullest domain less the emptiest. */
  skew: z.int(),
  domains: some(z.object({ value: z.string(), replicas: z.int(), clusters: some(z.string()) })),
});
export type DomainSplit = z.output<typeof domainSplit>;

export const explanation = named.extend({
  strategy,
  /** The Subscription's rules, a sentence each. */
  rules: z.array(z.string()),
  problems: some(problem),
  warnings: z.array(problem),
  workloads: z.array(
    z.object({ feed, divided: z.boolean(), replicas: z.int(), unplaced: z.int() }),
  ),
  funnel: z.array(funnelStep),
  splits: z.array(domainSplit),
  /** Those that passed the most steps first. */
  verdicts: pageOf(verdict),
  canRebalance: z.boolean(),
});
export type Explanation = z.output<typeof explanation>;

/**
 * The filters and the paging are for `verdicts`. `step` keeps those that a step of the funnel
 * dropped; one past the last step keeps those that passed them all.
 */
export const explainPlacement = get(
  "/api/subscriptions/:namespace/:name/placement",
  named.extend(listQuery.shape).extend({
    sort: z.enum(["verdict", "name"]).default("verdict"),
    step: z.coerce.number<number>().int().optional(),
  }),
  explanation,
  "read",
);

export const outlook = z.object({
  /** Only the Subscriptions that move, or that would have a new problem. */
  impact,
  /** What would no longer fit, or fit worse than now. */
  shortfalls: some(named.extend({ problem })),
  /** Subscriptions that were looked at, and stay as they are. */
  unaffected: z.int(),
});
export type Outlook = z.output<typeof outlook>;

/** Writes nothing. The suppositions count in order. */
export const whatIf = post(
  "/api/what-if",
  z.object({ suppositions: z.array(supposition).min(1).max(50) }),
  outlook,
  "readFleet",
);
