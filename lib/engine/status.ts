import { isChart } from "@/lib/model/chart";
import { sum } from "@/lib/model/collections";
import { digest } from "@/lib/model/digest";
import { type Feed, feedKey } from "@/lib/model/feed";
import { byText } from "@/lib/model/object";
import {
  type AggregatedStatus,
  type ReplicaStatus,
  replicaStatus,
  type SubscriptionStatus,
} from "@/lib/model/resources";
import { isPaused } from "@/lib/model/pause";
import { isDivisible } from "@/lib/model/workload";
import { withCondition } from "./conditions";
import { severity, tallyOf } from "./delivery/health";
import { feedsOf } from "./feeds";
import { rebalanceAskedOf, wantsRebalance } from "./placement/rebalance";
import type { Plan } from "./plan";
import { editVersionOf } from "./rollout/revision";
import type { ClusterStanding, Standing } from "./standing";
import { isOwnScheduler } from "./support";

/** `feedStatusDetails` has an entry per feed per cluster, which would outgrow any object. */
const MOST_DETAILS = { perFeed: 100, inAll: 1000 };
const LONGEST_MESSAGE = 2000;
const STATUS_OF = {
  Ready: "True",
  Progressing: "False",
  Failed: "False",
  Unknown: "Unknown",
} as const;

export function statusOf(plan: Plan, standing: Standing, now: number): SubscriptionStatus {
  const { metadata, status: previous } = plan.subscription;
  const bound = standing.clusters.filter(({ target }) => target);
  const feeds = feedsOf(plan.subscription);
  const detailLimit = Math.min(MOST_DETAILS.perFeed, Math.floor(MOST_DETAILS.inAll / feeds.length));
  const ready = {
    type: "Ready",
    status: STATUS_OF[standing.health],
    reason: standing.reason,
    message: standing.message.slice(0, LONGEST_MESSAGE),
    observedGeneration: metadata.generation,
  };
  return {
    ...(isPaused(plan.subscription)
      ? bindingSoFar(previous)
      : { ...bindingOf(plan), arriving: nonEmpty(standing.handover.arriving) }),
    desiredReleases: bound.length,
    completedReleases: bound.filter(({ current }) => current).length,
    aggregatedStatuses: feeds.map((feed) => aggregate(feed, bound, detailLimit)),
    editedBy: plan.held && !plan.revision ? editVersionOf(plan.subscription) : undefined,
    observedGeneration: metadata.generation,
    conditions: withCondition(previous?.conditions, ready, now),
    health: standing.health,
    clusters: tallyOf(bound.map(({ health }) => health)),
  };
}

/** Nothing moves during a pause, so a resume is planned like an edit that has just been made. */
function bindingSoFar(status: SubscriptionStatus = {}): SubscriptionStatus {
  const { bindingClusters, replicas, specHash, revision, rebalanced, unplaced } = status;
  const { leaving, arriving } = status;
  return { bindingClusters, replicas, specHash, revision, rebalanced, unplaced, leaving, arriving };
}

function nonEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function bindingOf({
  subscription,
  targets,
  held,
  revision,
  unplaced,
  rollout,
}: Plan): SubscriptionStatus {
  const { spec, status: previous } = subscription;
  const sorted = (rollout?.intended ?? targets).toSorted(byText(({ cluster }) => cluster.key));
  const divided = held
    ? previous?.replicas && Object.keys(previous.replicas)
    : spec.schedulingStrategy === "Dividing" && spec.feeds.map(feedKey);
  const countsOf = (feed: string): number[] =>
    sorted.flatMap(({ replicas }) => replicas.get(feed) ?? []);
  const leaving = sorted.flatMap(({ cluster, leaving }) =>
    leaving ? [{ cluster: cluster.key, since: new Date(leaving.since).toISOString() }] : [],
  );
  const short = [...unplaced].filter(([, count]) => count > 0);
  // While the binding is held, these go on naming what it was made for.
  const { bindingClusters, replicas, specHash, revision: sequence, rebalanced } = previous ?? {};
  const progress = {
    revision: held ? sequence : (revision?.object.spec.sequence ?? sequence),
    rebalanced: held || !wantsRebalance(subscription) ? rebalanced : rebalanceAskedOf(subscription),
    unplaced: short.length > 0 ? Object.fromEntries(short) : undefined,
  };
  if (!isOwnScheduler(spec)) return { ...progress, bindingClusters, replicas, specHash };
  return {
    ...progress,
    bindingClusters: sorted.map(({ cluster }) => cluster.key),
    replicas: divided
      ? Object.fromEntries(divided.map((feed) => [feed, countsOf(feed)]))
      : undefined,
    leaving: nonEmpty(leaving),
    specHash: held ? specHash : parseInt(digest(spec, 8), 16),
  };
}

function aggregate(feed: Feed, bound: ClusterStanding[], detailLimit: number): AggregatedStatus {
  const key = feedKey(feed);
  const details = bound.map(({ cluster, feeds }) => {
    const standing = feeds.get(key);
    // What a silent cluster last said is not a status any more.
    const status = cluster.health === "Ready" ? standing?.delivered?.status : undefined;
    const observed = status?.observedStatus;
    const available = isChart(feed) ? observed?.phase === "deployed" : observed !== undefined;
    return {
      cluster,
      rank: severity(standing?.health ?? "Unknown"),
      available,
      counters: available ? countersOf(feed, observed) : undefined,
    };
  });
  return {
    ...feed,
    feedStatusSummary: {
      available: details.length > 0 && details.every(({ available }) => available),
      replicaStatus: total(details.flatMap(({ counters }) => counters ?? [])),
    },
    feedStatusDetails: details
      .toSorted((a, b) => (details.length > detailLimit ? b.rank - a.rank : 0))
      .slice(0, detailLimit)
      .map(({ cluster, available, counters }) => ({
        clusterId: cluster.id,
        // The API allows 30 characters here, and more in a ManagedCluster's name.
        clusterName: cluster.name.slice(0, 30),
        available,
        replicaStatus: counters,
      })),
  };
}

const COUNTERS = replicaStatus.keyof().options;

function countersOf(feed: Feed, observed: Record<string, unknown> = {}): ReplicaStatus | undefined {
  if (!isDivisible(feed) && feed.kind !== "Job") return undefined;
  return Object.fromEntries(
    COUNTERS.filter((name) => Number.isInteger(observed[name])).map((name) => [
      name,
      observed[name],
    ]),
  );
}

function total(all: ReplicaStatus[]): ReplicaStatus | undefined {
  if (all.length === 0) return undefined;
  const entries = COUNTERS.flatMap((name) => {
    const values = all.flatMap((counters) => counters[name] ?? []);
    if (values.length === 0) return [];
    return [[name, name === "observedGeneration" ? Math.max(...values) : sum(values)]];
  });
  return Object.fromEntries(entries);
}
