import { isChart, splitChart } from "@/lib/model/chart";
import { oncePerObject } from "@/lib/model/collections";
import {
  type DeliveredObject,
  type Delivery,
  readPart,
  type Sources,
} from "@/lib/model/description";
import { canonicalJson, digest, sameJson, sha256 } from "@/lib/model/digest";
import { ANNOTATION } from "@/lib/model/labels";
import { baseName, descriptionName } from "@/lib/model/names";
import { type AnyObject, keyOf } from "@/lib/model/object";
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
import { deliveryLabels, ownedBy, subscriptionLabels } from "./metadata";

/** An API server stores 1.5 MiB in an object, 256 KiB of it annotations. Statuses need room too. */
const PART = { bytes: 600 * 1024, sourceBytes: 128 * 1024, objects: 100 };

const encode = oncePerObject((object: AnyObject) => {
  const json = canonicalJson(object);
  return { raw: Buffer.from(json).toString("base64"), hash: sha256(json) };
});

export function contentHash(object: AnyObject): string {
  return encode(object).hash;
}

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
  const charts = objects.filter(({ feed }) => isChart(feed));
  const generic = split(objects.filter(({ feed }) => !isChart(feed)));
  const parts = [...generic, ...(charts.length > 0 ? split(charts) : [])];
  // Part by part: parts of two different splits could together lack an object, which would be pruned.
  const hashes = parts.map((part) => part.map(({ object }) => contentHash(object)));
  const content = digest([hashes, removing]);
  return parts.map((part, index) => {
    const sources: Sources = {
      cluster: cluster.name,
      revision,
      part: index + 1,
      parts: parts.length,
      content,
      removing,
      objects: part.map((object) => object.sources),
    };
    const spec = index < generic.length ? genericSpec(part) : helmSpec(part);
    const number = index < generic.length ? index + 1 : index + 1 - generic.length;
    return {
      apiVersion: descriptions.apiVersion,
      kind: descriptions.kind,
      metadata: {
        namespace: cluster.namespace,
        name: descriptionName(base, number, spec.deployer),
        annotations: {
          [ANNOTATION.subscription]: subscription,
          [ANNOTATION.sources]: canonicalJson(sources),
        },
      },
      spec,
    };
  });
}

function genericSpec(objects: RenderedObject[]): Description["spec"] {
  return { deployer: "Generic", raw: objects.map(({ object }) => encode(object).raw) };
}

/** The API wants one space for a chart without values. */
function helmSpec(charts: RenderedObject[]): Description["spec"] {
  const halves = charts.map(({ object }) => splitChart(object));
  const bytes = (json: string): string =>
    Buffer.from(json === "{}" ? " " : json).toString("base64");
  return {
    deployer: "Helm",
    charts: charts.map(({ feed: { namespace = "", name } }) => ({ namespace, name })),
    chartRaw: halves.map(({ chart }) => bytes(canonicalJson(chart))),
    raw: halves.map(({ values }) => bytes(canonicalJson(values))),
  };
}

function split(objects: RenderedObject[]): RenderedObject[][] {
  let part = { objects: [] as RenderedObject[], bytes: 0, sourceBytes: 0 };
  const parts = [part.objects];
  for (const object of objects) {
    const bytes = encode(object.object).raw.length;
    const sourceBytes = JSON.stringify(object.sources).length;
    const overflows =
      part.bytes + bytes > PART.bytes || part.sourceBytes + sourceBytes > PART.sourceBytes;
    if (part.objects.length === PART.objects || (overflows && part.objects.length > 0)) {
      part = { objects: [], bytes: 0, sourceBytes: 0 };
      parts.push(part.objects);
    }
    part.objects.push(object);
    part.bytes += bytes;
    part.sourceBytes += sourceBytes;
  }
  return parts;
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
