import type { Condition } from "@/lib/model/kinds/fields";
import { timestamp } from "@/lib/model/time";

/** A cluster, as one process has watched it. All times are on that process's clock. */
export interface Watched {
  key: string;
  /** Silent: it has reported before, and is Unknown now. */
  state: "Ready" | "Silent" | "Other";
  /** When that state was first seen. */
  since: number;
  /** It has the taint berth.dev/unreachable. */
  tainted: boolean;
  /** Its last heartbeat came before this process began to listen. */
  missed: boolean;
}

export interface Watch {
  now: number;
  /** Since when the hub has been in view without a gap. */
  listeningSince: number;
  /** The last time at which too many clusters were silent. */
  crowdedAt: number;
}

export interface FailoverRules {
  /** How long a cluster must be silent. 0 leaves every failover to an operator. */
  afterMs: number;
  /** The largest share of the fleet, in percent, that may be silent. One cluster always may. */
  limit: number;
  /** How long a cluster must be back, so that it has said afresh what runs on it. */
  settleMs: number;
}

export interface FailoverVerdict {
  tainted: boolean;
  /** For the condition FailedOver. Absent where there is nothing to say. */
  notice?: Pick<Condition, "status" | "reason" | "message">;
  /** When time alone changes the verdict. */
  until?: number;
}

/**
 * Says which clusters are to be tainted as unreachable. Silence counts only while it was watched,
 * and while few others shared it: otherwise the fault is more likely the hub's than the cluster's.
 */
export function decideFailover(
  clusters: Watched[],
  watch: Watch,
  rules: FailoverRules,
): { verdicts: Map<string, FailoverVerdict>; crowded: boolean } {
  // A cluster that failed over earlier did not go silent together with these.
  const serving = clusters.filter(({ tainted }) => !tainted);
  const silent = serving.filter(({ state }) => state === "Silent").length;
  const crowded = silent > 1 && silent * 100 > serving.length * rules.limit;
  const verdictOn = (cluster: Watched): FailoverVerdict => {
    if (cluster.tainted) return afterFailover(cluster, watch, rules);
    if (cluster.state !== "Silent" || rules.afterMs === 0) return { tainted: false };
    return crowded ? CROWDED : duringSilence(cluster, watch, rules);
  };
  return { verdicts: new Map(clusters.map((each) => [each.key, verdictOn(each)])), crowded };
}

const CROWDED: FailoverVerdict = {
  tainted: false,
  notice: {
    status: "False",
    reason: "ManySilent",
    message:
      "Many clusters are silent together, which points to the hub or its network. Nothing moves unless you fail a cluster over yourself.",
  },
};

const FAILED_OVER: FailoverVerdict = {
  tainted: true,
  notice: {
    status: "True",
    reason: "Unreachable",
    message: "Its divided replicas are added elsewhere. It keeps its own until it is back.",
  },
};

function duringSilence(
  { since, missed }: Watched,
  { now, listeningSince, crowdedAt }: Watch,
  { afterMs }: FailoverRules,
): FailoverVerdict {
  const until = Math.max(since, listeningSince, crowdedAt) + afterMs;
  if (now >= until) return FAILED_OVER;
  const plan = `Unless it reports by ${timestamp(until)}, its divided replicas are added elsewhere.`;
  const notice = missed
    ? {
        reason: "HubWasAway",
        message: `The hub or Berth was down, and that time does not count as silence. ${plan}`,
      }
    : { reason: "Waiting", message: plan };
  return { tainted: false, until, notice: { status: "False", ...notice } };
}

function afterFailover(
  { state, since }: Watched,
  { now, listeningSince }: Watch,
  { settleMs }: FailoverRules,
): FailoverVerdict {
  if (state !== "Ready") return FAILED_OVER;
  const until = Math.max(since, listeningSince) + settleMs;
  if (now >= until) return { tainted: false };
  const message = `It is back. If it stays ready until ${timestamp(until)}, it takes replicas again.`;
  return { tainted: true, until, notice: { status: "True", reason: "Returning", message } };
}
