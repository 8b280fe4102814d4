import { oncePerObject } from "./collections";
import type { Feed } from "./kinds/fields";
import { isRecord, keyOf, type KubeObject, splitApiVersion } from "./object";
import { scopeOf } from "./scope";

export type { Feed };

export function feedOf({ apiVersion, kind, metadata }: KubeObject): Feed {
  return pickFeed({ apiVersion, kind, name: metadata.name, namespace: metadata.namespace });
}

/** Only the four fields of a feed, without an empty namespace. */
export function pickFeed({ apiVersion, kind, name, namespace }: Feed): Feed {
  return namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name };
}

/** The number of slashes varies, so a key is only ever compared, never parsed. */
export function feedKey(feed: Feed): string {
  return `${feed.apiVersion}/${feed.kind}/${keyOf(feed)}`;
}

/**
 * Like `feedKey`, but as on a cluster: the same for every API version of an object, and for any
 * namespace that a cluster-scoped one is written with.
 */
export function objectIdentity(feed: Feed): string {
  const { apiVersion, kind, name } = feed;
  const place = feed.namespace && scopeOf(apiVersion, kind) === "Cluster" ? name : keyOf(feed);
  return `${splitApiVersion(apiVersion).group}/${kind}/${place}`;
}

/** The same, for a feed that every cluster of a plan refers to. */
export const identityOfShared = oncePerObject(objectIdentity);

/** For messages: `Deployment shop/web`. */
export function describe(ref: { kind: string; name: string; namespace?: string }): string {
  return `${ref.kind} ${keyOf(ref)}`;
}

export function isSecret(feed: { apiVersion: string; kind: string } | undefined): boolean {
  return feed?.apiVersion === "v1" && feed.kind === "Secret";
}

export function isKubeObject(value: unknown): value is KubeObject & Record<string, unknown> {
  return (
    isRecord(value) &&
    typeof value.apiVersion === "string" &&
    typeof value.kind === "string" &&
    isRecord(value.metadata) &&
    typeof value.metadata.name === "string"
  );
}
