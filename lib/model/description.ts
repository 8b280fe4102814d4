import { LRUCache } from "lru-cache";
import { z } from "zod";
import { CHART_ANNOTATION, withValues } from "./chart";
import { groupBy, oncePerObject } from "./collections";
import { type Feed, feedKey, feedOf, isKubeObject } from "./feed";
import { decodeJson, parseJson } from "./json";
import type { Description, ManifestStatus } from "./kinds/delivery";
import { ANNOTATION } from "./labels";
import { type AnyObject, keyOf } from "./object";
import { secretRefOf } from "./sealed";

const objectSources = z.object({
  snapshot: z.string(),
  /** The override revisions that were applied, in order. */
  overrides: z.array(z.string()).optional(),
  /** Revisions that do not apply here, and that have taken the place of one that would. */
  passed: z.array(z.string()).optional(),
});
export type ObjectSources = z.output<typeof objectSources>;

/** The annotation `berth.dev/sources` of a Description. */
const sources = z.object({
  /** The ManagedCluster's name. */
  cluster: z.string(),
  /** The SubscriptionRevision's number. */
  revision: z.int(),
  part: z.int(),
  parts: z.int(),
  /** A hash of the objects of all parts, which shows whether the parts belong together. */
  content: z.string(),
  /** The Subscription is leaving the cluster: the Description is empty, and goes once that is done. */
  removing: z.boolean().optional(),
  /** In the order of `spec.raw`. */
  objects: z.array(objectSources),
});
export type Sources = z.output<typeof sources>;

export interface DeliveredObject extends ObjectSources {
  feed: Feed;
  key: string;
  /** A Secret is sealed. */
  object: AnyObject;
  /** Absent until the agent has reported on the current content. */
  status?: ManifestStatus;
}

/**
 * Names what an object was rendered from, whichever Subscription delivers it. A chart's secret values
 * and the version that an override's range stands for are in no snapshot.
 */
export function versionOf(
  object: AnyObject,
  { snapshot, overrides = [] }: Pick<ObjectSources, "snapshot" | "overrides">,
): string {
  const resolved = object.metadata.annotations?.[CHART_ANNOTATION.resolved];
  return [snapshot, ...overrides, secretRefOf(object), resolved].join(" ");
}

export interface Part {
  description: Description;
  subscription: string;
  /** As `namespace/name`. */
  cluster: string;
  sources: Sources;
  objects: DeliveredObject[];
  /** The agent's status is about the current content. */
  reported: boolean;
}

/** Undefined for a Description that Berth did not write. */
export const readPart = oncePerObject((description: Description): Part | undefined => {
  const { namespace, annotations = {} } = description.metadata;
  const subscription = annotations[ANNOTATION.subscription];
  const parsed = readSources(annotations[ANNOTATION.sources] ?? "");
  const raw = objectsIn(description);
  if (!subscription || parsed?.objects.length !== raw.length || !raw.every(isKubeObject))
    return undefined;

  const reported = description.status?.observedContent === parsed.content;
  const statuses = groupBy((reported && description.status?.manifestStatuses) || [], feedKey);
  const objects = parsed.objects.map(({ snapshot, overrides, passed }, index): DeliveredObject => {
    const object = raw[index] as AnyObject;
    const { feed, key } = identityOf(object);
    return { snapshot, overrides, passed, feed, key, object, status: statuses.get(key)?.[0] };
  });
  const cluster = keyOf({ namespace, name: parsed.cluster });
  return { description, subscription, cluster, sources: parsed, objects, reported };
});

const CLUSTER_FIELD = /^\{"cluster":"([-.\w]*)"/;

/** Across a fleet, the annotation mostly differs only in the cluster's name. The rest is read once. */
const knownSources = new LRUCache<string, { value?: Sources }>({
  maxSize: 4 * 1024 * 1024,
  sizeCalculation: (_, text) => text.length + 100,
  memoMethod: (text) => ({ value: sources.safeParse(parseJson(text)).data }),
});

function readSources(text: string): Sources | undefined {
  const { value } = knownSources.memo(text.replace(CLUSTER_FIELD, '{"cluster":""'));
  return value && { ...value, cluster: CLUSTER_FIELD.exec(text)?.[1] ?? value.cluster };
}

const identityOf = oncePerObject((object: AnyObject) => {
  const feed = feedOf(object);
  return { feed, key: feedKey(feed) };
});

/** A fleet's Descriptions mostly hold the same objects. They share one copy, and all that is derived from it. */
const decoded = new LRUCache<string, { value: unknown }>({
  maxSize: 16 * 1024 * 1024,
  sizeCalculation: (_, bytes) => bytes.length + 100,
  memoMethod: (bytes) => ({ value: decodeJson(bytes) }),
});

function decode(bytes = ""): unknown {
  return decoded.memo(bytes).value;
}

function objectsIn({ spec: { deployer, raw = [], chartRaw = [] } }: Description): unknown[] {
  if (deployer === "Generic") return raw.map(decode);
  return chartRaw
    .map(decode)
    .map((chart, index) => isKubeObject(chart) && withValues(chart, decode(raw[index])));
}

/** What the hub holds for one Subscription on one cluster: its Descriptions, taken together. */
export interface Delivery {
  subscription: string;
  cluster: string;
  parts: [Part, ...Part[]];
  /** By feed key. */
  objects: Map<string, DeliveredObject>;
  /** False while a change has reached only some of the parts. Nothing may be pruned then. */
  whole: boolean;
  removing: boolean;
  /** The member has accepted all of the current content. */
  accepted: boolean;
}

/** Less those that Berth did not write. */
export function partsOf(descriptions: Description[]): Part[] {
  return descriptions.map(readPart).filter((part) => part !== undefined);
}

export function deliveriesOf(descriptions: Description[]): Delivery[] {
  return [...groupBy(partsOf(descriptions), keyOfPart).values()].map((own) =>
    own.length === 1 ? alone(own[0]) : joinParts(own),
  );
}

const keyOfPart = oncePerObject((part: Part) => deliveryKey(part));
const alone = oncePerObject((part: Part) => joinParts([part]));

export function deliveryKey(of: { subscription: string; cluster: string }): string {
  return `${of.cluster} ${of.subscription}`;
}

function joinParts(parts: [Part, ...Part[]]): Delivery {
  parts.sort((a, b) => a.sources.part - b.sources.part);
  const [{ subscription, cluster, sources: first }] = parts;
  const whole =
    parts.length === first.parts && parts.every(({ sources }) => sources.content === first.content);
  return {
    subscription,
    cluster,
    parts,
    objects: new Map(parts.flatMap((part) => part.objects.map((object) => [object.key, object]))),
    whole,
    removing: first.removing ?? false,
    accepted:
      whole && parts.every((part) => part.reported && part.description.status?.phase === "Success"),
  };
}
