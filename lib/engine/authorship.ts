import { digest } from "@/lib/model/digest";
import { ANNOTATION, STAMP_TIME_LENGTH } from "@/lib/model/labels";
import { type AnyObject, dig, type KubeObject, withAnnotations } from "@/lib/model/object";
import { manifests } from "@/lib/model/resources";

const DELETION = "deletion";

function contentHash(object: KubeObject): string {
  return digest(dig(object, "spec") ?? dig(object, "template"));
}

/**
 * Signs an object. The hash ties the name to this content, so that a later edit by a tool that
 * leaves annotations alone is not put down to the same person.
 */
export function signed<T extends KubeObject>(object: T, author: string): T {
  const signature = { [ANNOTATION.author]: author, [ANNOTATION.authored]: contentHash(object) };
  return withAnnotations(object, signature);
}

/** The annotations to set just before deleting an object. */
export function deletionSignature(author: string): Record<string, string> {
  return { [ANNOTATION.author]: author, [ANNOTATION.authored]: DELETION };
}

/** For any change, also one of labels or annotations alone. The time makes it differ from the one before. */
export function stamp(user: string, now: number): Record<string, string> {
  return { [ANNOTATION.changedBy]: `${new Date(now).toISOString()} ${user}` };
}

export function stamped<T extends KubeObject>(object: T, user: string, now: number): T {
  return withAnnotations(object, stamp(user, now));
}

/** A merge patch that sets annotations in a user's name. It fails for another object of the same name. */
export function stampedPatch(
  { metadata: { uid } }: KubeObject,
  annotations: Record<string, string | null>,
  user: string,
  now: number,
): object {
  return { metadata: { uid, annotations: { ...annotations, ...stamp(user, now) } } };
}

export function stamperOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[ANNOTATION.changedBy]?.slice(STAMP_TIME_LENGTH);
}

function signerOf(object: KubeObject, what: string): string | undefined {
  const annotations = object.metadata.annotations ?? {};
  return annotations[ANNOTATION.authored] === what ? annotations[ANNOTATION.author] : undefined;
}

export function authorOf(object: KubeObject): string | undefined {
  return signerOf(object, contentHash(object));
}

export function deleterOf(object: KubeObject): string | undefined {
  return signerOf(object, DELETION);
}

/** What Berth notes on the Hub and on clusters. An edit neither shows nor drops these. */
export const HUB_NOTES: string[] = [
  ANNOTATION.hubId,
  ANNOTATION.memberUid,
  ANNOTATION.foreignKinds,
  ANNOTATION.installLevel,
  ANNOTATION.restored,
];

const BOOKKEEPING: string[] = [
  ANNOTATION.author,
  ANNOTATION.authored,
  ANNOTATION.changedBy,
  ANNOTATION.applying,
  ANNOTATION.restores,
  ANNOTATION.lastApplied,
  ...HUB_NOTES,
];

/** What its user wrote of a hub object: for a Manifest, the feed. A Secret stays sealed. */
export function writtenPart(stored: AnyObject): AnyObject {
  if (stored.kind === manifests.kind) return stored.template as AnyObject;
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations = {} },
    spec,
  } = stored;
  const own = Object.entries(annotations).filter(([key]) => !BOOKKEEPING.includes(key));
  const metadata = {
    name,
    namespace,
    labels,
    annotations: own.length > 0 ? Object.fromEntries(own) : undefined,
  };
  return { apiVersion, kind, metadata, spec };
}

/** Under the policy Required, admission makes every change name its author, so the name alone is proof. */
export function namedAuthorOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[ANNOTATION.author];
}
