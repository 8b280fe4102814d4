import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/subscriptions";
import { severity, tallyOf, worst } from "@/lib/engine/delivery/health";
import { feedsOf, storedFeed } from "@/lib/engine/feeds";
import { waitingRevisions } from "@/lib/engine/overrides/inbox";
import type { Plan } from "@/lib/engine/plan";
import { policiesFor } from "@/lib/engine/rollout/policy";
import {
  addReplicas,
  type ClusterStanding,
  type FeedStanding,
  type Standing,
} from "@/lib/engine/standing";
import { strategyOf } from "@/lib/engine/support";
import { type Feed, feedKey } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { Subscription } from "@/lib/model/resources";
import { imagesOf, isDivisible } from "@/lib/model/workload";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { found } from "./failures";
import { phaseOf, releaseView } from "./helm-release";
import { visibleState } from "./hub-view";
import { BY_CLUSTER, BY_METADATA, pageOf, select, some } from "./lists";
import { named, subscriptionAt } from "./lookups";
import { exclusionView, problemView } from "./problem-views";
import { revisionOn } from "./revisions";
import { rolloutRow } from "./rollouts";
import { shownFeed } from "./shown";
import { hasDrift, judge, replicasOn, storedHealth } from "./standings";
import { groupByVersion, versionView } from "./versions";

export function listSubscriptions(
  { fleet }: Context,
  query: InputOf<typeof contract.listSubscriptions>,
): OutputOf<typeof contract.listSubscriptions> {
  const state = visibleState(fleet);
  const firstKey = {
    health: (subscription: Subscription) => -severity(storedHealth(subscription)),
    name: ({ metadata }: Subscription) => metadata.name,
    clusters: ({ status }: Subscription) => status?.desiredReleases ?? 0,
    created: ({ metadata }: Subscription) => metadata.creationTimestamp ?? "",
  }[query.sort];
  const all = state.subscriptions
    .all()
    .filter((each) => !query.health || storedHealth(each) === query.health);
  const selected = select(all, query, {
    ...BY_METADATA,
    order: (each) => [firstKey(each), each.metadata.name, keyOf(each.metadata)],
  });
  return pageOf(selected, query, (subscription) => rowOf(judge(state, subscription)));
}

function rowOf({
  plan: { subscription },
  standing,
}: {
  plan: Plan;
  standing: Standing;
}): contract.SubscriptionRow {
  return {
    ...named(subscription),
    health: standing.health,
    message: standing.message,
    strategy: strategyOf(subscription.spec),
    feeds: feedsOf(subscription).length,
    clusters: tallyOf(standing.clusters.map(({ health }) => health)),
    replicas: replicasOn(standing.clusters),
    revision: subscription.status?.revision,
    deleting: subscription.metadata.deletionTimestamp !== undefined,
    paused: isPaused(subscription),
    drifted: standing.clusters.some(hasDrift),
    created: subscription.metadata.creationTimestamp,
  };
}

export function getSubscription(
  { fleet }: Context,
  input: InputOf<typeof contract.getSubscription>,
): contract.SubscriptionDetail {
  const state = visibleState(fleet);
  const subscription = subscriptionAt(state, input);
  const { plan, standing } = judge(state, subscription);
  const feeds = feedsOf(subscription);
  const revisions = feeds.flatMap((feed) => state.overrideRevisions.by("feed", feedKey(feed)));
  const [policy] = policiesFor(state, plan.key);
  const versions = groupByVersion(state, plan, standing.clusters);
  const columns = columnsAmong(
    input.version
      ? (versions.find(({ id }) => id === input.version)?.clusters ?? [])
      : standing.clusters,
    input,
  );
  return {
    ...rowOf({ plan, standing }),
    problems: some(plan.problems, 50, problemView),
    warnings: plan.warnings.slice(0, 50).map(problemView),
    versions: some(versions, 20, versionView),
    matrix: {
      feeds: feeds.map((feed) => feedRowOf(state, feed, plan, standing)),
      columns: pageOf(columns, input, (cluster) => columnOf(state, cluster, feeds, plan)),
    },
    excluded: some(plan.excluded, 100, exclusionView),
    rollout: policy && rolloutRow(state, policy, plan.rollout?.status),
    waiting: some(waitingRevisions(state, revisions), 20, ({ metadata, spec }) => ({
      revision: metadata.name,
      override: spec.override,
    })),
  };
}

function columnsAmong(
  clusters: ClusterStanding[],
  { q = "", size }: { q?: string; size: number },
): ClusterStanding[] {
  return select(
    clusters,
    { q, order: "asc" },
    {
      ...BY_CLUSTER,
      // Past one page, the clusters that need attention must not be on the last.
      order: ({ health, cluster }) => [
        clusters.length > size ? -severity(health) : 0,
        cluster.name,
        cluster.key,
      ],
    },
  );
}

export function feedRowOf(
  state: HubState,
  feed: Feed,
  plan: Plan,
  { clusters }: Standing,
): contract.MatrixFeed {
  const key = feedKey(feed);
  const cells = clusters.flatMap(({ feeds }) => feeds.get(key) ?? []);
  const hasProblem = plan.problems.some((problem) => problem.feed === key);
  return {
    feed,
    missing: !storedFeed(state, feed),
    health: hasProblem ? "Failed" : cells.length > 0 ? worst(cells).health : "Unknown",
    replicas: addReplicas(cells.map(({ replicas }) => replicas)),
    divided: plan.subscription.spec.schedulingStrategy === "Dividing" && isDivisible(feed),
    unplaced: plan.unplaced.get(key) ?? 0,
  };
}

function columnOf(
  state: HubState,
  { cluster, health, target, delivery, note, feeds: cells }: ClusterStanding,
  feeds: Feed[],
  plan: Plan,
): contract.MatrixColumn {
  const isWeighted =
    !plan.held &&
    strategyOf(plan.subscription.spec) === "Static" &&
    plan.targets.some(({ weight }) => weight > 0);
  return {
    namespace: cluster.namespace,
    name: cluster.name,
    health,
    weight: isWeighted ? target?.weight : undefined,
    revision: revisionOn(state, plan, { target, delivery }),
    note,
    lastContact:
      cluster.health === "Ready"
        ? undefined
        : state.clusters.get(cluster.key)?.status?.lastObservedTime,
    cells: feeds.map((feed) => {
      const cell = cells.get(feedKey(feed));
      return cell ? cellOf(cell) : null;
    }),
  };
}

function cellOf({ health, message, replicas, delivered }: FeedStanding): contract.Cell {
  return {
    health,
    message,
    replicas,
    images: delivered ? imagesOf(delivered.object) : [],
    overrides: delivered?.overrides?.length ?? 0,
    drift: delivered?.status?.drift ?? [],
    autoscaler: delivered?.status?.autoscaler,
    helm: health === "Unknown" ? undefined : phaseOf(delivered),
  };
}

export function getDelivered(
  { fleet }: Context,
  input: InputOf<typeof contract.getDelivered>,
): contract.DeliveredObject {
  const state = visibleState(fleet);
  const { standing } = judge(state, subscriptionAt(state, input));
  const place = found(
    standing.clusters.find(({ cluster }) => cluster.key === input.cluster),
    `A delivery to ${input.cluster}`,
  );
  const cell = found(
    place.feeds.get(input.feed),
    `A delivery of ${input.feed} to ${place.cluster.name}`,
  );
  const { delivered } = cell;
  const observed = delivered?.status?.observedStatus ?? {};
  const { namespace, name } = place.cluster;
  return {
    ...cellOf(cell),
    feed: cell.feed,
    cluster: { namespace, name },
    yaml: delivered
      ? shownFeed(state, namespace, delivered.object)
      : "# Nothing has been delivered to this cluster yet.\n",
    statusYaml: Object.keys(observed).length > 0 ? toYaml(observed) : undefined,
    release: releaseView(state, place, delivered),
    lastContact: state.clusters.get(input.cluster)?.status?.lastObservedTime,
    overrides: (delivered?.overrides ?? [])
      .flatMap((revision) => state.overrideRevisions.get(reserved(revision)) ?? [])
      .map(({ spec }) => ({
        override: spec.override,
        sequence: spec.sequence,
        priority: spec.content.priority,
      })),
  };
}
