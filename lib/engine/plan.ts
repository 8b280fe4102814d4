import { listSharer } from "@/lib/model/collections";
import { deliveriesOf, type Delivery } from "@/lib/model/description";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import { replicasIn } from "@/lib/model/workload";
import { type ImageFit, imageFitFor, type Misfit } from "./architectures/fit";
import type { ImageQuestion } from "./architectures/questions";
import { exposureOf, findFeeds, type FoundFeed } from "./feeds";
import { clusterTestOf, grantOver } from "./grants";
import { type Bound, type Excluded, type Placement, previousCounts } from "./placement/binding";
import { Capacity } from "./placement/capacity/capacity";
import { byClusterName, clusterOf, fleetOf } from "./placement/cluster";
import { deliveredCounts, withBinding } from "./placement/delivered";
import { explainExclusion } from "./placement/exclusion";
import { place, type Timing } from "./placement/place";
import { wantsRebalance } from "./placement/rebalance";
import { isWait, type Problem } from "./problem";
import { type RenderedObject, Renderer } from "./render";
import { movesStateful } from "./rollout/evacuation";
import { withFloors } from "./rollout/floors";
import { afterRides, findRevision, type PlannedRevision, planRevision } from "./rollout/revision";
import type { Rollout } from "./rollout/staged";
import { idleFieldsIn, strategyOf, uncountedRulesIn } from "./support";

export interface Target extends Bound {
  /** Absent if the cluster keeps what it has, because of a problem or while it is leaving. */
  objects?: RenderedObject[];
  /** When the first floor of its autoscaled workloads ends. */
  floorsEnd?: number;
  /** A rollout keeps the plan's revision from it. Its objects are then those of `revision`. */
  isBehind?: boolean;
  revision?: number;
  /** What it waits for, while it is behind. */
  waits?: string;
  problems: Problem[];
}

/** Where one Subscription should be, and with which objects. */
export interface Plan {
  key: string;
  subscription: Subscription;
  found: FoundFeed[];
  /** Absent while a feed is missing. */
  revision?: PlannedRevision;
  /** Present once a RolloutPolicy has had its say. */
  rollout?: Rollout;
  /** A problem keeps everything as it is. */
  held: boolean;
  /** The keys of the clusters that even a held plan leaves, since they are being emptied. */
  vacating?: string[];
  /** By name. */
  targets: Target[];
  excluded: Excluded[];
  /** For each divided feed, by its key. */
  unplaced: Map<string, number>;
  /** What the hub holds now, by cluster key. */
  deliveries: Map<string, Delivery>;
  /** What it had to know of images, answered or not. */
  questions?: ImageQuestion[];
  /** Those of the targets too. */
  problems: Problem[];
  warnings: Problem[];
}

/**
 * The one function behind previews and controllers. Without `timing`, it gives the state in which
 * things will settle if the charts that have not been looked up yet are found.
 */
export function planSubscription(state: HubState, stored: Subscription, timing?: Timing): Plan {
  const key = keyOf(stored.metadata);
  const deliveries = deliveriesFor(state, key);
  const subscription = withBinding(stored, deliveries);
  if (subscription.metadata.deletionTimestamp) {
    const nothing = { found: [], targets: [], excluded: [], problems: [], warnings: [] };
    return { key, subscription, deliveries, held: false, unplaced: new Map(), ...nothing };
  }

  const { found, problems: feedProblems } = findFeeds(state, subscription, !timing);
  const revision =
    feedProblems.length === 0
      ? planRevision(state, subscription, found, timing?.now ?? 0)
      : undefined;
  const renderers = renderersFor(state, { key, found, revision, deliveries }, !timing);
  const images = imageFitFor(state, renderers, deliveries);
  const placement = placeFeeds(state, subscription, renderers, deliveries, timing, images);
  // A closed cluster and another scheduler's choice pass no filter, but would get the images too.
  const misfits = images?.misfitsAmong(placement.bound);
  const questions = images && [...images.questions.values()];
  const { excluded } = placement;
  const common = { key, subscription, found, revision, deliveries, excluded, questions };
  const warnings = [
    ...idleFieldsIn(subscription.spec),
    ...uncountedRulesIn(subscription.spec, found),
    ...found.flatMap(({ stored }) => exposureOf(stored)),
    ...(images?.warnings() ?? []),
  ];

  const blockers = [...feedProblems, ...placement.blockers];
  (timing ? blockers : warnings).push(...(images?.waits() ?? []));
  if (blockers.length > 0) {
    const waits = blockers.filter(isWait);
    const problems = blockers.filter((blocker) => !waits.includes(blocker));
    return {
      ...common,
      held: true,
      vacating: fleetOf(state).flatMap(({ key, vacating }) => (vacating ? key : [])),
      targets: heldTargets(state, subscription).filter(({ cluster }) => !cluster.vacating),
      unplaced: new Map(),
      problems,
      warnings: [...waits, ...warnings],
    };
  }
  const shared = listSharer<RenderedObject>();
  const rendered = placement.bound.map((entry) => {
    const misfit = misfits?.get(entry.cluster.key);
    if (!misfit) return renderTarget(entry, renderers, shared);
    const problem = problemOf(entry, misfit);
    if (!misfit.isThere) return { ...entry, problems: [problem] };
    warnings.push(problem);
    return renderTarget(entry, renderers, shared);
  });
  const waits = rendered.flatMap(({ problems }) => problems.filter(isWait));
  const targets = rendered.map((target) =>
    target.problems.some(isWait)
      ? { ...target, problems: target.problems.filter((problem) => !isWait(problem)) }
      : target,
  );
  const problems = [...placement.problems, ...targets.flatMap((target) => target.problems)];
  return {
    ...common,
    held: false,
    targets: timing ? withFloors({ subscription, targets, deliveries }, timing) : targets,
    unplaced: placement.unplaced,
    problems,
    warnings: [...waits, ...placement.warnings, ...warnings],
  };
}

/** By cluster key. */
export function deliveriesFor(state: HubState, subscription: string): Map<string, Delivery> {
  const deliveries = deliveriesOf(state.descriptions.by("subscription", subscription));
  return new Map(deliveries.map((delivery) => [delivery.cluster, delivery]));
}

/** Whether the plan has chosen, by free room, to put more replicas somewhere. */
export function takesRoom({ subscription: { spec, status }, targets }: Plan): boolean {
  if (strategyOf(spec) !== "Dynamic") return false;
  const previous = previousCounts(status);
  return targets.some(({ cluster, replicas }) =>
    [...replicas].some(([feed, count]) => count > (previous.get(cluster.key)?.get(feed) ?? 0)),
  );
}

/** When time alone will next change the plan. Infinity if it never will. */
export function nextChangeOf({ rollout, targets }: Plan): number {
  return targets.reduce(
    (first, { leaving, evacuation, floorsEnd = Infinity }) =>
      Math.min(first, leaving?.until ?? Infinity, evacuation?.at ?? Infinity, floorsEnd),
    rollout?.wakeAt ?? Infinity,
  );
}

/** The deliveries that are to go. A plan that is held only finishes removals under way. */
export function removalsOf({ deliveries, targets, held, vacating }: Plan): Delivery[] {
  const bound = new Set(targets.map(({ cluster }) => cluster.key));
  return [...deliveries.values()].filter(
    ({ cluster, removing }) =>
      !bound.has(cluster) && (removing || !held || vacating?.includes(cluster)),
  );
}

type Sources = Pick<Plan, "key" | "found" | "revision" | "deliveries">;

function renderersFor(
  state: HubState,
  { key, found, revision, deliveries }: Sources,
  assumed = true,
): Renderer[] {
  const released = afterRides(state, revision?.riders ?? []);
  return found.map((feed) => new Renderer(released, key, feed, deliveries, assumed));
}

function capacityWith(
  state: HubState,
  subscription: string,
  renderers: Renderer[],
  images: ImageFit | undefined,
): Capacity {
  return new Capacity(
    state,
    subscription,
    renderers.map((each) => ({
      feed: each.found.feed,
      objectOn: (cluster) => each.objectOn(cluster),
    })),
    images,
  );
}

export function capacityFor(state: HubState, plan: Plan): Capacity {
  const renderers = renderersFor(state, plan);
  return capacityWith(state, plan.key, renderers, imageFitFor(state, renderers, plan.deliveries));
}

/** One scheduling decision. */
export function placeFeeds(
  state: HubState,
  subscription: Subscription,
  renderers: Renderer[],
  deliveries: Map<string, Delivery>,
  timing?: Timing,
  images = imageFitFor(state, renderers, deliveries),
): Placement {
  const { metadata, spec, status } = subscription;
  const totals = replicasIn(
    spec.schedulingStrategy === "Dividing" ? renderers.map(({ found }) => found) : [],
  );
  const previous = findRevision(state, keyOf(metadata), status?.revision);
  return place({
    spec,
    clusters: fleetOf(state),
    isGranted: clusterTestOf(grantOver(state, metadata.namespace)),
    totals,
    capacity: capacityWith(state, keyOf(metadata), renderers, images),
    images,
    status,
    previousSpec: previous?.spec.content,
    delivered: deliveredCounts(deliveries),
    rebalance: wantsRebalance(subscription),
    movesStateful: movesStateful(subscription),
    timing,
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

function problemOf({ cluster }: Bound, misfit: Misfit): Problem {
  const outcome = misfit.isThere ? "" : " The cluster keeps what it has.";
  const message = explainExclusion(cluster, misfit) + outcome;
  return { code: "WrongArchitecture", cluster: cluster.name, message };
}

function renderTarget(
  entry: Bound,
  renderers: Renderer[],
  shared: (objects: RenderedObject[]) => RenderedObject[],
): Target {
  // Its labels may be back in a moment, so its overrides must not follow them either.
  if (entry.leaving) return { ...entry, problems: [] };
  const results = renderers.map((renderer) => renderer.render(entry));
  const problems = results.filter((result) => "code" in result);
  const objects = problems.length > 0 ? undefined : shared(results as RenderedObject[]);
  // In this order: V8 takes many times as long to add fields after a spread.
  return { problems, objects, ...entry };
}
