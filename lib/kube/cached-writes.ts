import { sameJson } from "@/lib/model/digest";
import { keyOf, type KubeObject } from "@/lib/model/object";
import { isKubeError } from "./errors";
import type { Informer } from "./informer";

/*
 * Writes that skip what a cache shows to be done, and put their result into that cache. So a
 * settled reconciler writes nothing, and none is misled by a watch that lags behind its own writes.
 */

type Cache<T extends KubeObject> = Pick<
  Informer<T>,
  "client" | "resource" | "get" | "observe" | "forget"
>;

/** For objects that never change, and are named by their content. */
export async function createOnce<T extends KubeObject>(cache: Cache<T>, object: T): Promise<T> {
  const known = cache.get(keyOf(object.metadata));
  if (known) return known;
  try {
    return cache.observe(await cache.client.create(cache.resource, object, { strict: false }));
  } catch (error) {
    const existing =
      isKubeError(error, 409) && (await cache.client.get(cache.resource, object.metadata));
    if (existing) return cache.observe(existing);
    throw error;
  }
}

/** Creates or updates. Labels and annotations that others added stay. */
export async function put<T extends KubeObject & { spec: unknown }>(
  cache: Cache<T>,
  wanted: T,
): Promise<T> {
  const known = await createOnce(cache, wanted);
  const { labels, annotations, ownerReferences = known.metadata.ownerReferences } = wanted.metadata;
  const isDone =
    includes(known.metadata.labels, labels) &&
    includes(known.metadata.annotations, annotations) &&
    sameJson(known.metadata.ownerReferences, ownerReferences) &&
    sameJson(known.spec, wanted.spec);
  if (isDone) return known;
  const metadata = {
    ...known.metadata,
    labels: { ...known.metadata.labels, ...labels },
    annotations: { ...known.metadata.annotations, ...annotations },
    ownerReferences,
  };
  return cache.observe(
    await cache.client.replace(
      cache.resource,
      { ...known, metadata, spec: wanted.spec },
      { strict: false },
    ),
  );
}

function includes(all: Record<string, string> = {}, some: Record<string, string> = {}): boolean {
  return Object.keys(some).every((key) => all[key] === some[key]);
}

/** Fails with 409 if the object has changed since it was read. */
export async function putStatus<T extends KubeObject & { status?: unknown }>(
  cache: Cache<T>,
  object: T,
  status: T["status"],
): Promise<T> {
  if (sameJson(object.status, status)) return object;
  // A spec can be large, and the server would only parse it and write it back.
  const { metadata } = await cache.client.replace(
    cache.resource,
    { ...object, spec: undefined, status },
    { subresource: "status", metadataOnly: true, strict: false },
  );
  return cache.observe({ ...object, metadata, status });
}

/** Fails with 409 if the object has changed since it was read. */
export async function patchMetadata<T extends KubeObject>(
  cache: Cache<T>,
  object: T,
  changes: object,
): Promise<T> {
  const patch = { metadata: { ...changes, resourceVersion: object.metadata.resourceVersion } };
  const { metadata } = await cache.client.mergePatch(cache.resource, object.metadata, patch, {
    metadataOnly: true,
    strict: false,
  });
  return cache.observe({ ...object, metadata });
}

/** An object that is being deleted can gain none. Fails with 409 as `patchMetadata` does. */
export async function addFinalizers<T extends KubeObject>(
  cache: Cache<T>,
  object: T,
  ...names: string[]
): Promise<T> {
  const { finalizers = [], deletionTimestamp } = object.metadata;
  const missing = names.filter((name) => !finalizers.includes(name));
  if (deletionTimestamp || missing.length === 0) return object;
  return patchMetadata(cache, object, { finalizers: [...finalizers, ...missing] });
}

/** An object that is being deleted goes with its last one. Fails with 409 as `patchMetadata` does. */
export async function removeFinalizers<T extends KubeObject>(
  cache: Cache<T>,
  object: T,
  ...names: string[]
): Promise<void> {
  const { finalizers = [], deletionTimestamp } = object.metadata;
  const others = finalizers.filter((name) => !names.includes(name));
  if (others.length === finalizers.length) return;
  await patchMetadata(cache, object, { finalizers: others });
  if (deletionTimestamp && others.length === 0) cache.forget(object);
}

/** Fails with 409 if the object has changed since it was read. */
export async function remove<T extends KubeObject>(cache: Cache<T>, object: T): Promise<void> {
  const { uid, resourceVersion, finalizers = [], deletionTimestamp } = object.metadata;
  if (deletionTimestamp) return;
  await cache.client.delete(cache.resource, object.metadata, {
    preconditions: { uid, resourceVersion },
  });
  if (finalizers.length === 0) cache.forget(object);
}
