import {
  type DeliveredObject,
  type Delivery,
  readPart,
  type Sources,
} from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { ANNOTATION } from "@/lib/model/labels";
import { baseName, descriptionName } from "@/lib/model/names";
import { keyOf } from "@/lib/model/object";
import { formatAmounts } from "@/lib/model/quantity";
import {
  type Base,
  bases,
  type Description,
  descriptions,
  feedInventories,
  type FeedInventory,
  type FeedOrder,
  replicaRequirements,
  type Subscription,
} from "@/lib/model/resources";
import { podRequests, podSpecOf, replicasOf } from "@/lib/model/workload";
import { feedsOf, type FoundFeed } from "../feeds";
import type { Cluster } from "../placement/cluster";
import type { RenderedObject } from "../render";
import { contentHash, layoutOf, REMOVAL } from "./layout";
import { deliveryLabels, ownedBy, subscriptionLabels } from "./metadata";

export function holdsExactly(delivery: Delivery, objects: RenderedObject[]): boolean {
  const isDelivered = ({ key, object }: RenderedObject): boolean => {
    const delivered = delivery.objects.get(key);
    return delivered !== undefined && contentHash(delivered.object) === contentHash(object);
  };
  return (
    !delivery.removing && delivery.objects.size === objects.length && objects.every(isDelivered)
  );
}

/** Whether writing this content would change nothing that a Description says. */
export function isWritten(delivery: Delivery | undefined, { revision, objects }: Content): boolean {
  if (!delivery?.whole || delivery.parts[0].sources.revision !== revision) return false;
  const isFromSame = ({ key, sources }: RenderedObject): boolean => {
    const { snapshot, overrides, passed } = delivery.objects.get(key) ?? {};
    return sameJson({ snapshot, overrides, passed }, sources);
  };
  return holdsExactly(delivery, objects) && objects.every(isFromSame);
}

export function baseFor(subscription: Subscription, cluster: Cluster): Base {
  const key = keyOf(subscription.metadata);
  return {
    apiVersion: bases.apiVersion,
    kind: bases.kind,
    metadata: {
      namespace: cluster.namespace,
      name: baseName(key, cluster.key),
      labels: deliveryLabels(subscription, cluster, subscription),
      annotations: { [ANNOTATION.subscription]: key },
    },
    spec: { feeds: feedsOf(subscription) },
  };
}

export interface Content {
  revision: number;
  objects: RenderedObject[];
  removing?: true;
}

/** As many Descriptions as the objects' size needs, and at least one. */
export function descriptionsFor(
  subscription: Subscription,
  cluster: Cluster,
  base: Base,
  content: Content,
): Description[] {
  const parts = bareDescriptionsFor(
    keyOf(subscription.metadata),
    cluster,
    content,
    base.metadata.name,
  );
  for (const { metadata } of parts) {
    metadata.labels = deliveryLabels(subscription, cluster, base);
    metadata.ownerReferences = ownedBy(base);
  }
  return parts;
}

/** Without labels and an owner, which no plan reads. */
export function bareDescriptionsFor(
  subscription: string,
  cluster: Cluster,
  { revision, objects, removing }: Content,
  base = baseName(subscription, cluster.key),
): Description[] {
  const { parts, content } = removing ? REMOVAL : layoutOf(objects);
  return parts.map(({ spec, number, sources: recorded }, index) => {
    // In sorted order, so that the text is canonical without the cost of sorting.
    const sources: Sources = {
      cluster: cluster.name,
      content,
      objects: recorded,
      part: index + 1,
      parts: parts.length,
      removing,
      revision,
    };
    return {
      apiVersion: descriptions.apiVersion,
      kind: descriptions.kind,
      metadata: {
        namespace: cluster.namespace,
        name: descriptionName(base, number, spec.deployer),
        annotations: {
          [ANNOTATION.subscription]: subscription,
          [ANNOTATION.sources]: JSON.stringify(sources),
        },
      },
      spec,
    };
  });
}

export function feedInventoryFor(subscription: Subscription, found: FoundFeed[]): FeedInventory {
  const { name, namespace } = subscription.metadata;
  return {
    apiVersion: feedInventories.apiVersion,
    kind: feedInventories.kind,
    metadata: {
      name,
      namespace,
      labels: subscriptionLabels(subscription),
      ownerReferences: ownedBy(subscription),
    },
    spec: { feeds: found.map(orderOf) },
  };
}

function orderOf({ feed, object }: FoundFeed): FeedOrder {
  const desiredReplicas = replicasOf(object);
  if (desiredReplicas === undefined) return feed;
  const pod = podSpecOf(object);
  const resources = { requests: formatAmounts(podRequests(pod)) };
  // A pod spec that is malformed is the member's to refuse; it must not stop this record.
  const { nodeSelector, tolerations, affinity } = pod;
  const rules = replicaRequirements.safeParse({ nodeSelector, tolerations, affinity }).data;
  return {
    ...feed,
    desiredReplicas,
    replicaJsonPath: "/spec/replicas",
    replicaRequirements: { ...rules, resources },
  };
}

/**
 * Content that goes from A to B and back would make an old report on A count again, although the
 * member may have applied B meanwhile. Such a report has to be withdrawn before A is written.
 */
export function revivesReport(stored: Description, next: Description): boolean {
  const reportedOn = stored.status?.observedContent;
  return !readPart(stored)?.reported && reportedOn === readPart(next)?.sources.content;
}

/** For a plan that keeps an object as it was delivered. */
export function asRendered({
  feed,
  key,
  object,
  status,
  ...sources
}: DeliveredObject): RenderedObject {
  return { feed, key, object, sources };
}
