import type { ClusterImpact, Impact } from "@/lib/contract/changes";
import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/placement";
import type { ClusterDiff } from "@/lib/engine/diff/changes";
import { overCapacity } from "@/lib/engine/intent/findings";
import type { Forecast, SubscriptionForecast } from "@/lib/engine/intent/forecast";
import { SuppositionError, whatIf as suppose } from "@/lib/engine/intent/what-if";
import { fleetOf } from "@/lib/engine/placement/cluster";
import { type Constraint, emptiest } from "@/lib/engine/placement/dynamic/task";
import { Explainer } from "@/lib/engine/placement/explain";
import { funnelOf } from "@/lib/engine/placement/funnel";
import { rulesInWords } from "@/lib/engine/placement/rules-in-words";
import { goesByRoom } from "@/lib/engine/placement/turns";
import type { FoundFeed } from "@/lib/engine/feeds";
import type { Plan } from "@/lib/engine/plan";
import type { Problem } from "@/lib/engine/problem";
import { isOwnScheduler, strategyOf } from "@/lib/engine/support";
import { groupBy } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import { REGION } from "@/lib/model/labels";
import { byText, keyOf, parseKey } from "@/lib/model/object";
import { labelOf } from "@/lib/model/selector";
import { isDivisible, replicasOf } from "@/lib/model/workload";
import type { Context } from "./context";
import { refusal } from "./failures";
import { currentState } from "./hub-view";
import { impactOf } from "./impact";
import { BY_CLUSTER, pageOf, select, some } from "./lists";
import { judge, named, problemView, subscriptionAt } from "./standings";

const SHOWN = { problems: 50, domains: 50, clustersInDomain: 10, splits: 20 };

export function explainPlacement(
  { fleet }: Context,
  input: InputOf<typeof contract.explainPlacement>,
): contract.Explanation {
  const state = currentState(fleet);
  return explanationOf(state, judge(state, subscriptionAt(state, input)).plan, input);
}

export function explanationOf(
  state: HubState,
  plan: Plan,
  input: Omit<InputOf<typeof contract.explainPlacement>, "namespace" | "name">,
): contract.Explanation {
  const { subscription } = plan;
  const { spec } = subscription;
  const explainer = new Explainer(state, plan);
  const reasons = fleetOf(state).map((cluster) => ({
    cluster,
    reason: explainer.reasonOf(cluster),
  }));
  const funnel = funnelOf(
    plan,
    reasons.map(({ reason }) => reason),
  );
  const rows = reasons.map((row) => {
    const step = funnel.findIndex((each) => each.reasons.includes(row.reason));
    return { ...row, droppedAt: step < 0 ? undefined : step };
  });
  const selected = select(
    // One step past the last keeps the clusters that passed them all.
    rows.filter(({ droppedAt = funnel.length }) => droppedAt === (input.step ?? droppedAt)),
    input,
    {
      ...BY_CLUSTER,
      order: ({ cluster, droppedAt = funnel.length }) => [
        input.sort === "name" ? 0 : -droppedAt,
        cluster.name,
        cluster.key,
      ],
    },
  );
  const workloads = plan.found.filter(({ feed }) => isDivisible(feed));
  const divided = spec.schedulingStrategy === "Dividing";
  return {
    ...named(subscription),
    strategy: strategyOf(spec),
    rules: rulesInWords(spec),
    problems: some(plan.problems, SHOWN.problems, problemView),
    warnings: plan.warnings.slice(0, SHOWN.problems).map(problemView),
    workloads: workloads.map(({ feed, key, object }) => {
      const replicas = replicasOf(object) ?? 0;
      return {
        feed,
        divided,
        replicas,
        unplaced: divided ? explainer.unplacedOf(key, replicas) : 0,
      };
    }),
    funnel: funnel.map(({ step, remaining, dropped }) => ({ step, remaining, dropped })),
    splits: splitsOf(explainer, plan, workloads),
    verdicts: pageOf(selected, input, ({ cluster, reason, droppedAt }) => ({
      namespace: cluster.namespace,
      name: cluster.name,
      reason,
      droppedAt,
      ...explainer.verdictOn(cluster),
    })),
    canRebalance:
      goesByRoom(subscription) && isOwnScheduler(spec) && !subscription.metadata.deletionTimestamp,
  };
}

/** Without constraints, the split by region still tells what losing one would cost. */
function splitsOf(
  explainer: Explainer,
  plan: Plan,
  workloads: FoundFeed[],
): contract.DomainSplit[] {
  const constraints = explainer.constraints();
  const regions = [
    ...new Set(plan.targets.flatMap(({ cluster }) => labelOf(cluster.labels, REGION) ?? [])),
  ];
  const byRegion: Constraint = {
    index: 0,
    key: REGION,
    maxSkew: 0,
    hard: false,
    eligible: regions,
    tooFew: false,
  };
  const shown = constraints.length > 0 || regions.length === 0 ? constraints : [byRegion];
  const pairs = workloads.flatMap((workload) =>
    shown.map((constraint) => ({ workload, constraint })),
  );

  return pairs.slice(0, SHOWN.splits).map(({ workload: { feed, key }, constraint }) => {
    const totals = explainer.tally(constraint, key);
    const members = groupBy(
      plan.targets,
      ({ cluster }) => labelOf(cluster.labels, constraint.key) ?? "\0",
    );
    const skew =
      [...totals.values()].reduce((a, b) => Math.max(a, b), 0) - emptiest(constraint, totals);
    const { maxSkew, hard } = constraint;
    return {
      feed,
      key: constraint.key,
      constraint: constraint === byRegion ? undefined : { maxSkew, hard, met: skew <= maxSkew },
      skew,
      domains: some(
        [...totals].sort(byText(([value]) => value)),
        SHOWN.domains,
        ([value, replicas]) => ({
          value,
          replicas,
          clusters: some(
            members.get(value) ?? [],
            SHOWN.clustersInDomain,
            ({ cluster }) => cluster.name,
          ),
        }),
      ),
    };
  });
}

export function whatIf(
  { fleet }: Context,
  { suppositions }: InputOf<typeof contract.whatIf>,
): contract.Outlook {
  try {
    const { before, after } = suppose(currentState(fleet), suppositions);
    const earlier = new Map(before.subscriptions.map(({ plan }) => [plan.key, plan]));
    const shortfalls = after.subscriptions.flatMap(({ plan }) =>
      [...plan.problems, ...overCapacity(after.settled, plan)]
        .filter((problem) => isWorse(problem, plan, earlier.get(plan.key)))
        .map((problem) => ({ plan, problem })),
    );
    const short = new Set(shortfalls.map(({ plan }) => plan));
    const isAffected = ({ plan, clusters }: SubscriptionForecast): boolean =>
      short.has(plan) || clusters.some(({ change }) => change !== "Unchanged" && change !== "Held");
    const affected = after.subscriptions.filter(isAffected);
    return {
      impact: supposedImpact({ ...after, subscriptions: affected }),
      shortfalls: some(shortfalls, SHOWN.problems, ({ plan, problem }) => ({
        ...named(plan.subscription),
        problem: problemView(problem),
      })),
      unaffected: after.subscriptions.length - affected.length,
    };
  } catch (error) {
    throw error instanceof SuppositionError ? refusal("BadRequest", error.message) : error;
  }
}

/** A problem that is there already counts only if it leaves more replicas without a place. */
function isWorse({ code, cluster, feed = "" }: Problem, plan: Plan, before?: Plan): boolean {
  const isKnown = before?.problems.some(
    (old) => old.code === code && old.cluster === cluster && (old.feed ?? "") === feed,
  );
  return !isKnown || (plan.unplaced.get(feed) ?? 0) > (before?.unplaced.get(feed) ?? 0);
}

/** A cluster that is supposed away is lost. Unlike one that is deleted, it keeps nothing running. */
function supposedImpact(forecast: Forecast): Impact {
  const isLost = (key: string): boolean => !forecast.settled.clusters.get(key);
  const losses = ({ deliveries }: Plan): ClusterDiff[] =>
    [...deliveries]
      .filter(([key]) => isLost(key))
      .map(([key, delivery]) => ({
        key,
        name: parseKey(key).name,
        change: "Removed",
        delivery,
        objects: [],
      }));
  const impact = impactOf({
    ...forecast,
    subscriptions: forecast.subscriptions.map(({ plan, clusters }) => ({
      plan,
      clusters: [...losses(plan), ...clusters.filter(({ key }) => !isLost(key))],
    })),
  });
  const noted = (cluster: ClusterImpact): ClusterImpact =>
    isLost(keyOf(cluster)) ? { ...cluster, note: "The cluster is lost." } : cluster;
  for (const { clusters } of impact.subscriptions.items) clusters.items = clusters.items.map(noted);
  return impact;
}
