import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/placement";
import type { FoundFeed } from "@/lib/engine/feeds";
import { fleetOf } from "@/lib/engine/placement/cluster";
import { type Constraint, emptiest } from "@/lib/engine/placement/dynamic/task";
import { Explainer } from "@/lib/engine/placement/explain";
import { funnelOf } from "@/lib/engine/placement/funnel";
import { rulesInWords } from "@/lib/engine/placement/rules-in-words";
import { isRebalanceable } from "@/lib/engine/placement/turns";
import type { Plan } from "@/lib/engine/plan";
import { strategyOf } from "@/lib/engine/support";
import { groupBy } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import { REGION } from "@/lib/model/labels";
import { byText } from "@/lib/model/object";
import { labelOf } from "@/lib/model/selector";
import { isDivisible, replicasOf } from "@/lib/model/workload";
import type { Context } from "./context";
import { currentState } from "./hub-view";
import { BY_CLUSTER, pageOf, select, some } from "./lists";
import { named, subscriptionAt } from "./lookups";
import { problemView } from "./problem-views";
import { judge } from "./standings";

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
    canRebalance: isRebalanceable(subscription) && !subscription.metadata.deletionTimestamp,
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
