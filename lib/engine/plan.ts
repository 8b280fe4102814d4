import { deliveriesOf, type Delivery } from "@/lib/model/description";
import { describe, feedKey } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import { isDivisible, replicasOf } from "@/lib/model/workload";
import { exposureOf, findFeeds, type FoundFeed } from "./feeds";
import { byClusterName, clusterOf } from "./placement/cluster";
import {
  type Bound,
  type Counts,
  type Excluded,
  place,
  type Placement,
  previousCounts,
  type Timing,
} from "./placement/place";
import type { Problem } from "./problem";
import { type RenderedObject, rendererFor } from "./render";
import { type PlannedRevision, planRevision, revisionsOf } from "./rollout/revision";
import { idleFieldsIn, unsupportedIn } from "./support";

export interface Target extends Bound {
  /** Absent if the cluster keeps what it has, because of a problem or while it is leaving. */
  objects?: RenderedObject[];
  problems: Problem[];
}

/** Where one Subscription should be, and with which objects. */
export interface Plan {
  key: string;
  subscription: Subscription;
  found: FoundFeed[];
  /** Absent while a feed is missing. */
  revision?: PlannedRevision;
  /** A problem keeps everything as it is. */
  held: boolean;
  /** By name. */
  targets: Target[];
  excluded: Excluded[];
  /** For each divided feed, by its key. */
  unplaced: Map<string, number>;
  /** What the hub holds now, by cluster key. */
  deliveries: Map<string, Delivery>;
  /** Those of the targets too. */
  problems: Problem[];
  warnings: Problem[];
}

/**
 * The one function behind previews and controllers. Without `timing`, it gives the state in which
 * things will settle.
 */
export function planSubscription(state: HubState, stored: Subscription, timing?: Timing): Plan {
  const key = keyOf(stored.metadata);
  const deliveries = deliveriesFor(state, key);
  const subscription = withBinding(stored, deliveries);
  if (subscription.metadata.deletionTimestamp) {
    const nothing = { found: [], targets: [], excluded: [], problems: [], warnings: [] };
    return { key, subscription, deliveries, held: false, unplaced: new Map(), ...nothing };
  }

  const { found, problems: feedProblems } = findFeeds(state, subscription);
  const revision =
    feedProblems.length === 0
      ? planRevision(state, subscription, found, timing?.now ?? 0)
      : undefined;
  const placement = placeFeeds(state, subscription, found, deliveries, timing);
  const warnings = [
    ...idleFieldsIn(subscription.spec),
    ...found.flatMap(({ manifest }) => exposureOf(manifest)),
  ];
  const common = { key, subscription, found, revision, deliveries, warnings };

  const blockers = [
    ...unsupportedIn(subscription.spec),
    ...feedProblems,
    ...nowhereToGo(placement),
  ];
  if (blockers.length > 0 || !revision) {
    const targets = heldTargets(state, subscription);
    return {
      ...common,
      held: true,
      targets,
      excluded: placement.excluded,
      unplaced: new Map(),
      problems: blockers,
    };
  }
  const targets = renderTargets(
    afterRides(state, revision),
    key,
    found,
    placement.bound,
    deliveries,
  );
  const problems = [
    ...shortfalls(found, placement),
    ...targets.flatMap((target) => target.problems),
  ];
  return {
    ...common,
    held: false,
    targets,
    excluded: placement.excluded,
    unplaced: placement.unplaced,
    problems,
  };
}

/** By cluster key. */
export function deliveriesFor(state: HubState, subscription: string): Map<string, Delivery> {
  const deliveries = deliveriesOf(state.descriptions.by("subscription", subscription));
  return new Map(deliveries.map((delivery) => [delivery.cluster, delivery]));
}

/** The deliveries that are to go. A plan that is held only finishes removals under way. */
export function removalsOf({ deliveries, targets, held }: Plan): Delivery[] {
  const bound = new Set(targets.map(({ cluster }) => cluster.key));
  return [...deliveries.values()].filter(
    ({ cluster, removing }) => !bound.has(cluster) && (removing || !held),
  );
}

/** A status can be lost, as in a restore from backup. What was delivered then shows the binding. */
function withBinding(subscription: Subscription, deliveries: Map<string, Delivery>): Subscription {
  if (subscription.status?.bindingClusters) return subscription;
  const delivered = deliveredCounts(deliveries);
  if (delivered.size === 0) return subscription;
  const countsOf = (feed: string): number[] =>
    [...delivered.values()].map((counts) => counts.get(feed) ?? 0);
  const { schedulingStrategy, feeds } = subscription.spec;
  const divided = schedulingStrategy === "Dividing" ? feeds.filter(isDivisible).map(feedKey) : [];
  const bindingClusters = [...delivered.keys()];
  const replicas = Object.fromEntries(divided.map((feed) => [feed, countsOf(feed)]));
  return { ...subscription, status: { ...subscription.status, bindingClusters, replicas } };
}

function deliveredCounts(deliveries: Map<string, Delivery>): Counts {
  const staying = [...deliveries.values()].filter(({ removing }) => !removing);
  const countsIn = ({ objects }: Delivery): Map<string, number> =>
    new Map([...objects].map(([feed, { object }]) => [feed, replicasOf(object) ?? 0]));
  return new Map(staying.map((delivery) => [delivery.cluster, countsIn(delivery)]));
}

function placeFeeds(
  state: HubState,
  subscription: Subscription,
  found: FoundFeed[],
  deliveries: Map<string, Delivery>,
  timing?: Timing,
): Placement {
  const { metadata, spec, status } = subscription;
  const totals = new Map<string, number>();
  for (const { key, object } of spec.schedulingStrategy === "Dividing" ? found : []) {
    const replicas = replicasOf(object);
    if (replicas !== undefined) totals.set(key, replicas);
  }
  const previous = revisionsOf(state, keyOf(metadata)).find(
    (revision) => revision.spec.sequence === status?.revision,
  );
  const clusters = state.clusters.all().map(clusterOf);
  return place({
    spec,
    clusters,
    totals,
    status,
    previousSpec: previous?.spec.content,
    delivered: deliveredCounts(deliveries),
    timing,
  });
}

function nowhereToGo({ bound, excluded }: Placement): Problem[] {
  if (bound.some((entry) => !entry.leaving)) return [];
  const matching = excluded.filter(({ reason }) => reason.code !== "NoSubscriberMatches").length;
  const cause =
    bound.length + excluded.length === 0
      ? "The fleet has no clusters."
      : matching === 0
        ? "No cluster matches the subscribers."
        : "Every cluster that matches is tainted, not ready or being deleted.";
  return [{ code: "NoFeasibleCluster", message: cause }];
}

function shortfalls(found: FoundFeed[], { unplaced }: Placement): Problem[] {
  return found.flatMap(({ feed, key }): Problem[] => {
    const count = unplaced.get(key);
    const message = `${describe(feed)} has ${count} replicas without a place: its clusters take nothing new.`;
    return count ? [{ code: "Unplaced", feed: key, message }] : [];
  });
}

/** The stored binding, less the clusters that have left the fleet. */
function heldTargets(state: HubState, { status }: Subscription): Target[] {
  const targets = [...previousCounts(status)].flatMap(([key, replicas]): Target[] => {
    const cluster = state.clusters.get(key);
    return cluster ? [{ cluster: clusterOf(cluster), weight: 0, replicas, problems: [] }] : [];
  });
  return targets.sort((a, b) => byClusterName(a.cluster, b.cluster));
}

function afterRides(state: HubState, { riders }: PlannedRevision): HubState {
  if (riders.length === 0) return state;
  const draft = draftOf(state);
  for (const rider of riders) draft.overrideRevisions.put(rider);
  return draft;
}

function renderTargets(
  state: HubState,
  subscription: string,
  found: FoundFeed[],
  bound: Bound[],
  deliveries: Map<string, Delivery>,
): Target[] {
  const renderers = found.map((feed) => rendererFor(state, subscription, feed));
  return bound.map((entry) => {
    // Its labels may be back in a moment, so its overrides must not follow them either.
    if (entry.leaving) return { ...entry, problems: [] };
    const results = renderers.map((render) => render(entry, deliveries.get(entry.cluster.key)));
    const problems = results.filter((result) => "code" in result);
    return {
      ...entry,
      problems,
      objects: problems.length > 0 ? undefined : (results as RenderedObject[]),
    };
  });
}
