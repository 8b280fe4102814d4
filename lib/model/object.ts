export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  managedFields?: unknown[];
}

/** What every Kubernetes object has. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** An object of any kind, as plain JSON. */
export type AnyObject = KubeObject & Record<string, unknown>;

/** Where an API server keeps one kind. `T` is the type of its objects. */
export interface Resource<T extends KubeObject = AnyObject> {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  /** Never set: it only carries `T`. */
  readonly type?: T;
}

export interface ObjectName {
  name: string;
  namespace?: string;
}

/** `namespace/name`, or `name` for a cluster-scoped object. */
export function keyOf({ namespace, name }: ObjectName): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** From `namespace/name`, for the kinds that always have a namespace. */
export function namedBy(key: string): { namespace: string; name: string } {
  return { namespace: "", ...parseKey(key) };
}

export function parseKey(key: string): ObjectName {
  const slash = key.indexOf("/");
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf("/");
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a path of keys, or undefined where the path leaves the object. */
export function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (at, key) => (isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined),
    value,
  );
}

/** Orders as plain text, so that no locale can change a plan. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byText<T>(text: (item: T) => string): (a: T, b: T) => number {
  return (a, b) => compareText(text(a), text(b));
}

export const byKey = byText(({ metadata }: KubeObject) => keyOf(metadata));

/**
 * When an object was last written, on the clock of its cluster's etcd. All custom resources of a
 * cluster share that clock, so it orders writes across kinds.
 */
export function writeOrder(object: KubeObject): number {
  return Number(object.metadata.resourceVersion ?? 0);
}

export function byWriteOrder(a: KubeObject, b: KubeObject): number {
  return writeOrder(a) - writeOrder(b);
}

/** A copy with some annotations set. As in a merge patch, null removes one. */
export function withAnnotations<T extends KubeObject>(
  object: T,
  changes: Record<string, string | null>,
): T {
  const all = Object.entries({ ...object.metadata.annotations, ...changes });
  const annotations = Object.fromEntries(all.filter(([, value]) => value !== null));
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** A kind's plural by the rules of English. Only an API server knows it for certain. */
export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  if (word === "endpoints") return word;
  if (/(s|x|ch|sh)$/.test(word)) return `${word}es`;
  return /[^aeiou]y$/.test(word) ? `${word.slice(0, -1)}ies` : `${word}s`;
}
