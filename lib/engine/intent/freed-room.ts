import { objectIdentity } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import type { AnyObject } from "@/lib/model/object";
import { formatAmounts, parseAmounts } from "@/lib/model/quantity";
import type { ClusterInventory } from "@/lib/model/resources";
import { podRequests, podSpecOf, replicasOf } from "@/lib/model/workload";
import { skim } from "../placement/skim";
import type { Forecast } from "./forecast";

/** The hub after a forecast, with inventories that no longer count the pods that it takes away. */
export function afterScalingDown({ settled, subscriptions }: Forecast): HubState {
  const draft = draftOf(settled);
  const diffs = subscriptions.flatMap(({ clusters }) => clusters.flatMap(({ objects }) => objects));
  for (const { cluster, feed, action, before, after } of diffs) {
    const inventory = draft.inventories.get(cluster);
    const kept = (after && replicasOf(after.object)) ?? 0;
    const scheduled = inventory?.spec.scheduled?.[objectIdentity(feed)] ?? 0;
    if (!inventory || !before || action === "Leave" || scheduled <= kept) continue;
    const nodes = withoutPods(inventory, before.object, scheduled - kept);
    draft.inventories.put({
      ...inventory,
      spec: {
        ...inventory.spec,
        nodes,
        scheduled: { ...inventory.spec.scheduled, [objectIdentity(feed)]: kept },
      },
    });
  }
  return draft;
}

/** An inventory does not say where a workload's pods are, so they come off the nodes that could hold the most. */
function withoutPods(
  { spec: { nodes } }: ClusterInventory,
  workload: AnyObject,
  count: number,
): ClusterInventory["spec"]["nodes"] {
  const requests = [...podRequests(podSpecOf(workload)), ...parseAmounts({ pods: 1 })].filter(
    ([, amount]) => amount > 0n,
  );
  const used = nodes.map(({ requested }) => parseAmounts(requested));
  const held = used.map((amounts) =>
    Math.min(
      ...requests.map(([resource, amount]) => Number((amounts.get(resource) ?? 0n) / amount)),
    ),
  );
  const taken = skim(held, count);
  return nodes.map((node, index) => {
    const amounts = new Map(used[index]);
    for (const [resource, amount] of requests)
      amounts.set(resource, (amounts.get(resource) ?? 0n) - amount * BigInt(taken[index] ?? 0));
    return { ...node, requested: formatAmounts(amounts) };
  });
}
