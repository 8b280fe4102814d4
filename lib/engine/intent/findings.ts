import { isChart } from "@/lib/model/chart";
import { groupBy, memoized } from "@/lib/model/collections";
import { type Feed, feedKey, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { replicasIn } from "@/lib/model/workload";
import { UPDATE } from "../delivery/strategy";
import { conflictOver } from "../diff/claimants";
import { chartWarnings } from "../helm/listing";
import { reportRoom } from "../placement/capacity/shortage";
import { goesByRoom } from "../placement/turns";
import { capacityFor, type Plan } from "../plan";
import type { Problem } from "../problem";
import { isOwnScheduler } from "../support";

const knownWarnings = memoized((settled: HubState) =>
  memoized((plan: Plan) => [
    ...missingNamespaces(settled, plan),
    ...overCapacity(settled, plan),
    ...chartWarnings(settled, plan.targets),
  ]),
);

/** All that a preview warns of in one plan. `settled` is the hub once the plan is through, and changes no more. */
export function warningsOf(settled: HubState, plan: Plan): Problem[] {
  return [...plan.warnings, ...knownWarnings(settled)(plan)];
}

/** Objects that another Subscription, or a work, wants on the same cluster with other content. */
export function conflictsOf(settled: HubState, { key: own, found, targets }: Plan): Problem[] {
  const shared = new Set(
    found
      .filter(({ key }) => settled.subscriptions.by("feed", key).length > 1)
      .map(({ key }) => key),
  );
  const title = `Subscription ${own}`;
  return targets.flatMap(({ cluster, objects = [] }) => {
    const hasWorks = settled.works.by("namespace", cluster.namespace).length > 0;
    const isInWork = (feed: Feed): boolean =>
      hasWorks &&
      settled.works.by("object", `${cluster.namespace} ${objectIdentity(feed)}`).length > 0;
    return objects
      .filter(({ key, feed }) => shared.has(key) || isInWork(feed))
      .flatMap(({ object }) =>
        conflictOver(settled, cluster.key, { title, object, strategy: UPDATE }),
      );
  });
}

/** Objects that members would refuse, because their namespace is not there. */
function missingNamespaces(state: HubState, { targets }: Plan): Problem[] {
  const isDelivered = (name: string): boolean =>
    state.subscriptions.by("feed", feedKey({ apiVersion: "v1", kind: "Namespace", name })).length >
    0;
  const gaps = targets.flatMap(({ cluster, objects = [] }) => {
    const isInWork = (name: string): boolean =>
      state.works.by("object", `${cluster.namespace} /Namespace/${name}`).length > 0;
    const present = state.inventories.get(cluster.key)?.spec.namespaces;
    if (!present) return [];
    const needed = new Set(objects.flatMap(({ feed }) => (!isChart(feed) && feed.namespace) || []));
    return [...needed]
      .filter((name) => !present.includes(name) && !isDelivered(name) && !isInWork(name))
      .map((name) => ({ name, cluster: cluster.name }));
  });
  return [...groupBy(gaps, ({ name }) => name)].map(([name, [first, ...others]]) => ({
    code: "MissingNamespace",
    message: `The namespace ${name} does not exist on ${first.cluster}${others.length > 0 ? ` and ${others.length} more` : ""}, so objects in it will be refused. Add the Namespace as a feed.`,
  }));
}

/** Replicas that go where they were told, although the cluster has no room for them. */
export function overCapacity(state: HubState, plan: Plan): Problem[] {
  if (goesByRoom(plan.subscription) && isOwnScheduler(plan.subscription.spec)) return [];
  const capacity = capacityFor(state, plan);
  const gaps = plan.targets.flatMap(({ cluster, objects = [] }) => {
    if (capacity.holdsAllPromised(cluster)) return [];
    const own = replicasIn(plan.deliveries.get(cluster.key)?.objects.values() ?? []);
    return [...replicasIn(objects)].flatMap(([feed, count]) => {
      const gain = count - (own.get(feed) ?? 0);
      const isShort =
        gain > 0 && capacity.room(cluster, feed, own) < gain && capacity.outlook(cluster, own);
      const gap = isShort ? [{ feed, gain, cluster, own: new Map(own) }] : [];
      own.set(feed, count);
      return gap;
    });
  });
  return [...groupBy(gaps, ({ feed }) => feed).values()].map(
    ([{ feed, gain, cluster, own }, ...others]) => {
      const also =
        others.length > 0
          ? ` ${others.length} more ${others.length === 1 ? "cluster is" : "clusters are"} short too.`
          : "";
      const message = `${capacity.titleOf(feed)} gains ${gain} on ${cluster.name}, and some will stay pending. ${reportRoom(capacity, cluster, feed, own).message}${also}`;
      return { code: "OverCapacity", feed, message };
    },
  );
}
