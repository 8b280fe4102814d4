import type { Secret } from "./core-resources";
import { canonicalJson, keyedDigest } from "./digest";
import { feedKey, feedOf, isSecret } from "./feed";
import { decodeJson } from "./json";
import { ANNOTATION, HUB_KEY_SECRET, LABEL, RESERVED_NAMESPACE } from "./labels";
import { type AnyObject, dig, keyOf } from "./object";

export const SEALED_TYPE = "berth.dev/sealed";

/** The hub's sealed Secrets, by `namespace/name`. */
export interface Vault {
  get(key: string): Secret | undefined;
}

/** Secret data that cannot be read now. It is unknown, so whatever needs it must hold still. */
export class SealError extends Error {
  override readonly name = "SealError";
}

export function isSealError(error: unknown): error is SealError {
  return error instanceof Error && error.name === "SealError";
}

/** Undefined if `read` meets Secret data that is out of reach. */
export function unlessSealed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSealError(error)) return undefined;
    throw error;
  }
}

export function hubKey(vault: Vault): string {
  const key = vault.get(`${RESERVED_NAMESPACE}/${HUB_KEY_SECRET}`)?.data?.key;
  if (!key)
    throw new SealError(`the Secret ${RESERVED_NAMESPACE}/${HUB_KEY_SECRET} cannot be read`);
  return key;
}

/**
 * Puts secret data into an immutable Secret that is named by its content. `owner` goes in too, so
 * that a reference copied onto another object opens nothing.
 */
export function seal(vault: Vault, namespace: string, owner: string, value: unknown): Secret {
  const content = { owner, value };
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      namespace,
      name: `sealed-${keyedDigest(hubKey(vault), content)}`,
      labels: { [LABEL.sealed]: "true" },
    },
    type: SEALED_TYPE,
    immutable: true,
    data: { content: Buffer.from(canonicalJson(content)).toString("base64") },
  };
}

export function unseal(vault: Vault, namespace: string, owner: string, name: string): unknown {
  const key = keyOf({ namespace, name });
  const content = vault.get(key)?.data?.content;
  if (!content) throw new SealError(`the Secret ${key}, which holds its data, cannot be read`);
  const opened = decodeJson(content);
  if (dig(opened, "owner") !== owner)
    throw new SealError(`the Secret ${key} does not hold its data`);
  return dig(opened, "value");
}

export function secretRefOf(object: unknown): string | undefined {
  const name = dig(object, "metadata", "annotations", ANNOTATION.secretRef);
  return typeof name === "string" ? name : undefined;
}

export interface SealedFeed {
  /** A Secret with a reference in place of its data; any other feed as it was. */
  object: AnyObject;
  secret?: Secret;
}

export function sealFeed(vault: Vault, namespace: string, feed: AnyObject): SealedFeed {
  if (!isSecret(feed)) return { object: feed };
  // Unknown fields are sealed too: a misspelt `stringData` holds secret data all the same.
  const { apiVersion, kind, metadata, type, immutable, ...hidden } = feed;
  const secret = seal(vault, namespace, feedKey(feedOf(feed)), hidden);
  const annotations = { ...plainAnnotations(feed), [ANNOTATION.secretRef]: secret.metadata.name };
  const open = Object.entries({ type, immutable }).filter(([, value]) => value !== undefined);
  const object = { apiVersion, kind, metadata: { ...metadata, annotations } };
  return { object: { ...object, ...Object.fromEntries(open) }, secret };
}

/** The reverse of `sealFeed`. Data that was written beside a reference wins over it. */
export function unsealFeed(vault: Vault, namespace: string, feed: AnyObject): AnyObject {
  if (!isSecret(feed)) return feed;
  const name = secretRefOf(feed);
  const data = name ? unseal(vault, namespace, feedKey(feedOf(feed)), name) : {};
  const { annotations: all, ...metadata } = feed.metadata;
  const annotations = plainAnnotations(feed);
  const isAnnotated = Object.keys(annotations).length > 0;
  return {
    ...(data as object),
    ...feed,
    metadata: isAnnotated ? { ...metadata, annotations } : metadata,
  };
}

/** Many tools keep a copy of what they last applied in an annotation, some of them compressed. */
export function holdsCopy(key: string, value: unknown): boolean {
  return (
    /last-applied|\/(applied|original)$/.test(key) ||
    /(^|["\s{,])(data|stringData)"?\s*:/.test(String(value))
  );
}

function plainAnnotations({ metadata }: AnyObject): Record<string, string> {
  const annotations = Object.entries(metadata.annotations ?? {});
  return Object.fromEntries(
    annotations.filter(([key, value]) => key !== ANNOTATION.secretRef && !holdsCopy(key, value)),
  );
}
