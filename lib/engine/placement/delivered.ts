import { oncePerObject } from "@/lib/model/collections";
import type { Delivery } from "@/lib/model/description";
import { feedKey } from "@/lib/model/feed";
import type { Subscription } from "@/lib/model/resources";
import { isDivisible, replicasIn } from "@/lib/model/workload";
import { isOwnScheduler } from "../support";
import type { Counts } from "./binding";

/** A status can be lost, as in a restore from backup. What was delivered then shows the binding. */
export function withBinding(
  subscription: Subscription,
  deliveries: Map<string, Delivery>,
): Subscription {
  if (subscription.status?.bindingClusters || !isOwnScheduler(subscription.spec))
    return subscription;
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

/** The replicas that the Descriptions hold, on the clusters where the app stays. */
export function deliveredCounts(deliveries: Map<string, Delivery>): Counts {
  const staying = [...deliveries.values()].filter(({ removing }) => !removing);
  return new Map(staying.map((delivery) => [delivery.cluster, countsIn(delivery)]));
}

const countsIn = oncePerObject(({ objects }: Delivery) => replicasIn(objects.values()));
