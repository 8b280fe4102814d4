import type {
  ClusterImpact,
  Impact,
  ObjectChange,
  SubscriptionImpact,
} from "@/lib/contract/changes";
import type { Problem as ProblemView } from "@/lib/contract/common";
import {
  type ChangeGroup,
  type ClusterDiff,
  groupChanges,
  hashesOf,
  type ObjectDiff,
  type Variant,
} from "@/lib/engine/diff/changes";
import { restartsPods } from "@/lib/engine/diff/restarts";
import { warningsOf } from "@/lib/engine/intent/findings";
import {
  type Forecast,
  ridingAlong,
  type SubscriptionForecast,
} from "@/lib/engine/intent/forecast";
import { Explainer } from "@/lib/engine/placement/explain";
import type { Plan } from "@/lib/engine/plan";
import type { Problem } from "@/lib/engine/problem";
import { strategyOf } from "@/lib/engine/support";
import type { WorkForecast } from "@/lib/engine/works/forecast";
import { sum, uniqueBy } from "@/lib/model/collections";
import { digest, sha256 } from "@/lib/model/digest";
import { feedKey } from "@/lib/model/feed";
import { namedBy, parseKey } from "@/lib/model/object";
import { isDivisible, replicasOf } from "@/lib/model/workload";
import { some } from "./lists";
import { named } from "./lookups";
import { exclusionView, problemView } from "./problem-views";
import { outlookOf } from "./rollout-views";
import { shownFeed } from "./shown";
import { gistOf, workImpact } from "./work-impact";

/** An impact says how much it leaves out. `plan -o json` leaves out nothing. */
const SHOWN = {
  subscriptions: 50,
  clusters: 200,
  changes: 200,
  variants: 10,
  problems: 50,
  yamlCharacters: 8_000_000,
};
const CHANGES = ["Removed", "Held", "Added", "Changed", "Unchanged"];

export type ViewProblem = (problem: Problem, plan: Plan) => ProblemView;

export function impactOf(forecast: Forecast, viewProblem: ViewProblem = problemView): Impact {
  const { subscriptions, works, settled } = forecast;
  const budget = { characters: SHOWN.yamlCharacters };
  return {
    id: idOf(forecast),
    reach: reachOf([
      ...subscriptions.flatMap(({ clusters }) => clusters),
      ...works.flatMap(({ cluster, change }) => (cluster ? { key: cluster.key, change } : [])),
    ]),
    restarts:
      subscriptions.some(restartsAnywhere) ||
      works.some(({ objects }) => objects.some((each) => each.restarts)),
    problems: sum(
      [...subscriptions.map(({ plan }) => plan), ...works].map(({ problems }) => problems.length),
    ),
    subscriptions: some(
      subscriptions.toSorted((a, b) => urgency(a) - urgency(b)),
      SHOWN.subscriptions,
      (each) => subscriptionImpact(forecast, each, viewProblem, budget),
    ),
    works: some(
      works.toSorted((a, b) => workUrgency(a) - workUrgency(b)),
      SHOWN.subscriptions,
      (each) => workImpact(settled, each, budget),
    ),
  };
}

function restarts({ before, after }: ObjectDiff): boolean {
  return restartsPods(before?.object, after?.object);
}

export function restartsAnywhere({ clusters }: SubscriptionForecast): boolean {
  return clusters.some(({ objects }) => objects.some(restarts));
}

function idOf({ state, subscriptions, works }: Forecast): string {
  return digest([
    ...works.map(gistOf),
    ...subscriptions.map(({ plan, clusters }) => [
      plan.key,
      plan.rollout?.policy.spec,
      plan.problems.map(({ cluster, message }) => [cluster, message]),
      ridingAlong(state, plan).map(({ metadata }) => metadata.name),
      sha256(clusters.map(lineOf).join("\n")),
    ]),
  ]);
}

/** Plain text, since a fleet has hundreds of thousands of these. */
function lineOf({ key, change, objects }: ClusterDiff): string {
  return `${key} ${change} ${objects.map((object) => object.action + hashesOf(object))}`;
}

type Reached = Pick<ClusterDiff, "key" | "change">;

/** A cluster counts once, for the most drastic thing that happens to it. */
function reachOf(all: Reached[]): Impact["reach"] {
  const clusters = uniqueBy(all.toSorted(removalsFirst), ({ key }) => key);
  const countOf = (change: string): number =>
    clusters.filter((cluster) => cluster.change === change).length;
  const touched = all.filter(({ change }) => change !== "Held" && change !== "Unchanged");
  return {
    touched: new Set(touched.map(({ key }) => key)).size,
    removed: countOf("Removed"),
    held: countOf("Held"),
    added: countOf("Added"),
    changed: countOf("Changed"),
    unchanged: countOf("Unchanged"),
  };
}

function removalsFirst(a: Reached, b: Reached): number {
  return CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change);
}

function urgency({ plan, clusters }: SubscriptionForecast): number {
  if (clusters.some(({ objects }) => objects.some(({ action }) => action === "Delete"))) return 0;
  if (plan.problems.length > 0) return 1;
  return clusters.some(({ change }) => change !== "Unchanged") ? 2 : 3;
}

function workUrgency({ objects, problems }: WorkForecast): number {
  if (objects.some(({ action }) => action === "Delete")) return 0;
  return problems.length > 0 ? 1 : objects.length > 0 ? 2 : 3;
}

function subscriptionImpact(
  forecast: Forecast,
  { plan, clusters }: SubscriptionForecast,
  viewProblem: ViewProblem,
  budget: { characters: number },
): SubscriptionImpact {
  const { state } = forecast;
  const view = (problem: Problem): ProblemView => viewProblem(problem, plan);
  const moves = clusters.some(gains);
  const explainer = new Explainer(forecast.settled, plan);
  return {
    ...named(plan.subscription),
    strategy: strategyOf(plan.subscription.spec),
    clusters: some(clusters.toSorted(removalsFirst), SHOWN.clusters, (cluster) =>
      clusterImpact(plan, cluster, moves, explainer),
    ),
    excluded: some(plan.excluded, SHOWN.clusters, exclusionView),
    changes: some(groupChanges(clusters), SHOWN.changes, (group) =>
      objectChange(forecast, group, budget),
    ),
    rollout: outlookOf(state, { plan, clusters }),
    ridingAlong: some(ridingAlong(state, plan), SHOWN.problems, ({ spec }) => ({
      override: spec.override,
      sequence: spec.sequence,
    })),
    problems: some(plan.problems, SHOWN.problems, view),
    warnings: some(warningsOf(forecast.settled, plan), SHOWN.problems, view),
  };
}

function replicaMoves({ change, target, delivery }: ClusterDiff): ClusterImpact["replicas"] {
  const before = [...(delivery?.objects.values() ?? [])];
  const after = change === "Held" ? before : (target?.objects ?? []);
  const countIn = (objects: typeof after, key: string): number | undefined => {
    const object = objects.find((each) => each.key === key)?.object;
    return object && replicasOf(object);
  };
  return uniqueBy([...after, ...before], ({ key }) => key)
    .filter(({ feed }) => isDivisible(feed))
    .map(({ feed, key }) => ({ feed, before: countIn(before, key), after: countIn(after, key) }));
}

function gains(cluster: ClusterDiff): boolean {
  return replicaMoves(cluster).some(({ before = 0, after = 0 }) => after > before);
}

/** `moves`: some cluster gains replicas, so those that lose any wait for it. */
function clusterImpact(
  plan: Plan,
  cluster: ClusterDiff,
  moves: boolean,
  explainer: Explainer,
): ClusterImpact {
  const bound = cluster.target?.cluster;
  const replicas = replicaMoves(cluster);
  const isDivided = (key: string): boolean =>
    cluster.change === "Removed" || plan.unplaced.has(key);
  const loses = replicas.some(
    ({ feed, before = 0, after = 0 }) => after < before && isDivided(feedKey(feed)),
  );
  const notes = [
    bound && !plan.held && explainer.outcomeOf(bound) === "Idle" && explainer.summaryOf(bound),
    cluster.change === "Held" && "It keeps what it has until the problem is solved.",
    plan.excluded.some((each) => each.waitsFirst && each.cluster.key === cluster.key) &&
      "Removal waits out a grace period.",
    moves && loses && "Its replicas go only once the new ones are ready.",
    bound && bound.health !== "Ready" && "It is not ready, and catches up when it is.",
  ];
  return {
    ...namedBy(cluster.key),
    change: cluster.change,
    note: notes.filter(Boolean).join(" ") || undefined,
    replicas,
  };
}

function objectChange(
  { settled }: Forecast,
  group: ChangeGroup,
  budget: { characters: number },
): ObjectChange {
  const [[{ feed, action, note }]] = group;
  const namesOf = (diffs: Variant[number][]): ObjectChange["clusters"] =>
    some(diffs.map(({ cluster }) => parseKey(cluster).name).sort(), SHOWN.clusters, (name) => name);
  const variantOf = (variant: Variant): ObjectChange["variants"]["items"][number] => {
    const [{ cluster, before: old, after: next }] = variant;
    const { namespace = "" } = parseKey(cluster);
    const before = old && shownFeed(settled, namespace, old.object);
    const after = next && shownFeed(settled, namespace, next.object, old?.object);
    budget.characters -= (before?.length ?? 0) + (after?.length ?? 0);
    return { clusters: namesOf(variant), before, after };
  };
  return {
    feed,
    action,
    restarts: group.some(([diff]) => restarts(diff)),
    note,
    clusters: namesOf(group.flat()),
    variants: some(group, budget.characters > 0 ? SHOWN.variants : 0, variantOf),
  };
}
