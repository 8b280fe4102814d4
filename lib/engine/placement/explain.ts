import { remember, sum } from "@/lib/model/collections";
import type { Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { formatSelector, labelOf, matches } from "@/lib/model/selector";
import { replicasIn, replicasOf } from "@/lib/model/workload";
import type { FoundFeed } from "../feeds";
import { capacityFor, type Plan, type Target } from "../plan";
import { isMoving } from "../rollout/evacuation";
import { isOwnScheduler, strategyOf } from "../support";
import { NO_REPLICAS, type Replicas } from "./binding";
import type { Capacity } from "./capacity/capacity";
import { reportRoom } from "./capacity/shortage";
import type { Cluster } from "./cluster";
import {
  constraintsOf,
  describeConstraint,
  dynamicOf,
  type DynamicSpec,
  tierOf,
} from "./dynamic/rules";
import { byDomain, type Constraint, emptiest } from "./dynamic/task";
import { explainExclusion, type Exclusion } from "./exclusion";

/** Why one cluster has what it has. */
export interface Verdict {
  /** Idle: bound, but with no replica. Waiting: it fits, but the plan is held. */
  outcome: "Chosen" | "Idle" | "Waiting" | "Excluded";
  /** One sentence on what decided. */
  summary: string;
  /** The other facts that counted. */
  details: string[];
  workloads: { feed: Feed; replicas: number; room?: number; message: string }[];
}

/** How one workload lies: the lowest tier that has replicas, and the domains of each constraint. */
interface Spread {
  lowestTier: number;
  tallies: [Constraint, Map<string, number>][];
}

/** Puts one plan's decisions into words, cluster by cluster. */
export class Explainer {
  private readonly spec: SubscriptionSpec;
  private readonly dynamic?: DynamicSpec;
  private readonly capacity: Capacity;
  private readonly workloads: FoundFeed[];
  private readonly targets: Map<string, Target>;
  private readonly exclusions: Map<string, Exclusion>;
  private readonly totalWeight: number;
  private readonly spreads = new Map<string, Spread>();

  constructor(
    state: HubState,
    private readonly plan: Plan,
  ) {
    this.spec = plan.subscription.spec;
    this.dynamic = isOwnScheduler(this.spec) ? dynamicOf(this.spec) : undefined;
    this.capacity = capacityFor(state, plan);
    this.workloads = plan.found.filter(({ object }) => replicasOf(object) !== undefined);
    this.targets = new Map(plan.targets.map((target) => [target.cluster.key, target]));
    this.exclusions = new Map(plan.excluded.map(({ cluster, reason }) => [cluster.key, reason]));
    this.totalWeight = sum(plan.targets.map((target) => (isMoving(target) ? 0 : target.weight)));
  }

  outcomeOf({ key }: Cluster): Verdict["outcome"] {
    const target = this.targets.get(key);
    if (!target) return this.exclusions.has(key) ? "Excluded" : "Waiting";
    return target.replicas.size > 0 && sum(target.replicas.values()) === 0 ? "Idle" : "Chosen";
  }

  /** One word for what decided, by which the funnel counts. */
  reasonOf(cluster: Cluster): string {
    const outcome = this.outcomeOf(cluster);
    if (outcome === "Excluded") return this.exclusions.get(cluster.key)?.code ?? outcome;
    const isFull = ({ key }: FoundFeed): boolean =>
      this.capacity.room(cluster, key, NO_REPLICAS) === 0;
    return outcome === "Idle" && this.dynamic && this.workloads.every(isFull) ? "NoRoom" : outcome;
  }

  verdictOn(cluster: Cluster): Verdict {
    const target = this.targets.get(cluster.key);
    const exclusion = this.exclusions.get(cluster.key);
    const own = target ? this.replicasOn(target) : NO_REPLICAS;
    const isCandidate =
      target ||
      !exclusion ||
      ["NoRoom", "MaxClusters", "NotNeeded", "SubgroupFull"].includes(exclusion.code);
    const workloads = (isCandidate ? this.workloads : []).map(({ feed, key }) => {
      const { room, message } = reportRoom(this.capacity, cluster, key, own);
      return { feed, replicas: own.get(key) ?? 0, room, message };
    });
    const closed = target && (target.closed ?? exclusion);
    const summary = this.summaryOf(cluster);
    const details = [
      ...workloads
        .filter(({ message }) => !summary.includes(message))
        .map(({ feed, message }) => (workloads.length > 1 ? `${feed.name}: ${message}` : message)),
      isCandidate && this.matchOf(cluster),
      isCandidate &&
        this.dynamic?.preferredClusters &&
        `Its preference weight is ${tierOf(this.dynamic, cluster)}.`,
      closed &&
        !isMoving(target) &&
        `It keeps what it has${target.leaving ? " for a grace period" : ""}. ${explainExclusion(cluster, closed)}`,
    ];
    return {
      outcome: this.outcomeOf(cluster),
      summary,
      details: details.filter((each) => typeof each === "string"),
      workloads,
    };
  }

  summaryOf(cluster: Cluster): string {
    const target = this.targets.get(cluster.key);
    const exclusion = this.exclusions.get(cluster.key);
    if (!target)
      return exclusion
        ? explainExclusion(cluster, exclusion)
        : "It fits, but nothing is placed until the Subscription's problem is solved.";
    if (this.plan.held) return "It keeps what it has until the Subscription's problem is solved.";
    if (!isOwnScheduler(this.spec)) return `The scheduler ${this.spec.schedulerName} chose it.`;
    if (target.replicas.size === 0) return "It gets every feed whole.";
    return this.workloads.map((workload) => this.shareOf(target, workload)).join(" ");
  }

  /** A plan that is held places nothing, so all that does not run yet is without a place. */
  unplacedOf(feed: string, total: number): number {
    const { held, unplaced, targets } = this.plan;
    if (!held) return unplaced.get(feed) ?? 0;
    return Math.max(0, total - sum(targets.map((each) => this.replicasOn(each).get(feed) ?? 0)));
  }

  /** Divided or not. */
  replicasOn({ cluster, objects, replicas }: Target): Replicas {
    const whole = objects ?? this.plan.deliveries.get(cluster.key)?.objects.values() ?? [];
    return new Map([...replicasIn(whole), ...replicas]);
  }

  private matchOf({ labels }: Cluster): string | false {
    // With a single subscriber, the rules say it all.
    if (this.spec.subscribers.length === 1) return false;
    const matching = this.spec.subscribers.flatMap(({ clusterAffinity }, index) =>
      matches(clusterAffinity, labels)
        ? [`subscriber ${index + 1} (${formatSelector(clusterAffinity)})`]
        : [],
    );
    return (
      isOwnScheduler(this.spec) &&
      matching.length > 0 &&
      `It matches ${matching.slice(0, 3).join(" and ")}.`
    );
  }

  private shareOf(target: Target, { key, feed, object }: FoundFeed): string {
    const count = target.replicas.get(key) ?? 0;
    const share = `${count} of the ${replicasOf(object)} replicas of ${feed.name}`;
    if (target.closed && isMoving(target, key))
      return `It ${count > 0 ? `keeps ${share}, which have no other place` : `gets no replica of ${feed.name}`}. ${explainExclusion(target.cluster, target.closed)}`;
    if (strategyOf(this.spec) === "Static") {
      return this.totalWeight > 0
        ? `A weight of ${target.weight} in ${this.totalWeight} gives it ${share}.`
        : `With equal weights, it gets ${share}.`;
    }
    if (count > 0)
      return `It has ${share}, ${this.dynamic?.strategy === "Binpack" ? "packed into as few clusters as hold them" : "divided by free room when they were placed"}.`;
    return replicasOf(object) === 0
      ? `${feed.name} is scaled to zero.`
      : `It has no replica of ${feed.name}. ${this.whyNone(target, key)}`;
  }

  private whyNone(target: Target, feed: string): string {
    const { cluster, closed, replicas } = target;
    if (closed) return explainExclusion(cluster, closed);
    const { room, message } = reportRoom(this.capacity, cluster, feed, replicas);
    if (!room) return message;

    const { lowestTier, tallies } = this.spreadOf(feed);
    for (const [constraint, totals] of tallies) {
      const domain = labelOf(cluster.labels, constraint.key);
      if (domain === undefined)
        return `It lacks the label ${constraint.key}, and clusters that have it come first.`;
      if ((totals.get(domain) ?? 0) < emptiest(constraint, totals) + constraint.maxSkew) continue;
      return `Its domain ${domain} holds ${totals.get(domain)}, which is all that ${describeConstraint(constraint)} allows.`;
    }
    if (this.dynamic && tierOf(this.dynamic, cluster) < lowestTier)
      return "Clusters with a higher preference hold them all.";
    return `It has room for ${room}, but its share rounded to none, or the replicas were placed before it had room. They move only in a rebalance.`;
  }

  private spreadOf(feed: string): Spread {
    return remember(this.spreads, feed, () => {
      const holders = this.plan.targets.filter(({ replicas }) => replicas.get(feed));
      const tiers = holders.map(({ cluster }) =>
        this.dynamic ? tierOf(this.dynamic, cluster) : 0,
      );
      return {
        lowestTier: tiers.reduce((a, b) => Math.min(a, b), tiers[0] ?? -Infinity),
        tallies: this.constraints().map((constraint) => [constraint, this.tally(constraint, feed)]),
      };
    });
  }

  constraints(): Constraint[] {
    const passedOver = this.plan.excluded.filter(({ reason }) =>
      ["NoRoom", "MaxClusters"].includes(reason.code),
    );
    const feasible = [...this.plan.targets.filter(({ closed }) => !closed), ...passedOver];
    return this.dynamic
      ? constraintsOf(
          this.dynamic,
          feasible.map(({ cluster }) => cluster),
        )
      : [];
  }

  /** A workload's replicas in each domain of a constraint. */
  tally(constraint: Constraint, feed: string): Map<string, number> {
    const { targets } = this.plan;
    const sites = targets.map(({ cluster }) => ({
      domains: [labelOf(cluster.labels, constraint.key)],
    }));
    return byDomain(
      { ...constraint, index: 0 },
      sites,
      (_, place) => this.replicasOn(targets[place] as Target).get(feed) ?? 0,
    );
  }
}
