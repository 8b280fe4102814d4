import { sum } from "@/lib/model/collections";
import type { Delivery } from "@/lib/model/description";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy } from "@/lib/model/resources";
import { holdsExactly } from "../delivery/descriptions";
import { AWAITING_REPORT, failed, type State, worst } from "../delivery/health";
import { contentHash } from "../delivery/layout";
import { byClusterName, type Cluster, clusterOf } from "../placement/cluster";
import type { Plan, Target } from "../plan";
import type { Earlier } from "./earlier";
import { isMoving } from "./evacuation";
import { pauseOn } from "./pause";
import { stageFinder } from "./policy";
import type { Sharing } from "./shared-feeds";
import type { Member } from "./situation";

/** The clusters that a plan's revision has to reach, by name. */
export function membersOf(
  state: HubState,
  plan: Plan,
  { spec }: RolloutPolicy,
  earlier: Earlier,
  sharing: Sharing,
): Member[] {
  const stageOf = stageFinder(spec);
  const member = (cluster: Cluster, facts: Partial<Member>): [Cluster, Member] => [
    cluster,
    {
      key: cluster.key,
      stage: stageOf(cluster.labels),
      has: false,
      paused: pauseOn(state, plan, cluster.key) !== undefined,
      ...healthOn(cluster, runningOn(plan, cluster.key)),
      ...facts,
    },
  ];
  const bound = new Set(plan.targets.map(({ cluster }) => cluster.key));
  const staying = plan.targets
    .filter(({ leaving }) => !leaving)
    .map((target) =>
      member(target.cluster, asShared(factsOf(plan, target, earlier), target, sharing)),
    );
  const going = [...plan.deliveries.values()]
    .filter(({ cluster, removing }) => !removing && !bound.has(cluster))
    .flatMap(({ cluster }) => state.clusters.get(cluster) ?? [])
    .map(clusterOf)
    .filter(({ key }) => earlier.placesDifferently && earlier.places(key))
    .map((cluster) => member(cluster, { leaves: true }));
  return [...staying, ...going].sort(([a], [b]) => byClusterName(a, b)).map(([, each]) => each);
}

export function runningOn({ deliveries }: Plan, cluster: string): Delivery | undefined {
  const delivery = deliveries.get(cluster);
  return delivery?.removing ? undefined : delivery;
}

function factsOf(plan: Plan, target: Target, earlier: Earlier): Partial<Member> {
  const { cluster, objects, problems } = target;
  const delivery = runningOn(plan, cluster.key);
  const broken = problems[0]?.message;
  if (!delivery) return { broken, joins: earlier.places(cluster.key) };
  const has =
    delivery.whole &&
    (delivery.parts.every(
      ({ sources }) => sources.revision === plan.revision?.object.spec.sequence,
    ) ||
      (objects !== undefined && holdsExactly(delivery, objects)));
  const failing = [...delivery.objects.values()].filter(
    ({ status }) => status?.health === "Failed",
  );
  const failsAlready =
    failing.length > 0 &&
    failing.every(({ key, object }) =>
      objects?.some((each) => each.key === key && contentHash(each.object) === contentHash(object)),
    );
  const drained = isMoving(target) && sum(target.replicas.values()) === 0;
  return { has, broken, failsAlready, drained };
}

/** A cluster may have the revision's number, and still lack a shared object that was kept from it. */
function asShared(facts: Partial<Member>, target: Target, sharing: Sharing): Partial<Member> {
  const [shares, awaits] = [sharing.changesOn(target), sharing.waitOn(target)];
  if (shares.length === 0 && !awaits) return facts;
  return { ...facts, has: false, shares, awaits, rank: sharing.rankOf(target) };
}

/** A report counts only for the content that it names, and not at all once its cluster is silent. */
function healthOn(cluster: Cluster, delivery: Delivery | undefined): State {
  if (cluster.health !== "Ready") return { health: "Unknown", message: cluster.message };
  if (!delivery) return AWAITING_REPORT;
  const refusals = delivery.parts
    .filter(({ reported, description }) => reported && description.status?.phase === "Failure")
    .map(({ description }) => failed(description.status?.reason ?? "It refused the change."));
  return worst([
    ...[...delivery.objects.values()].map(({ feed, status }) =>
      status?.health
        ? { health: status.health, message: `${describe(feed)}: ${status.message ?? ""}` }
        : AWAITING_REPORT,
    ),
    ...refusals,
    ...(delivery.accepted ? [] : [AWAITING_REPORT]),
  ]);
}
