import { isKubeObject, isSecret } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { MASK } from "@/lib/model/mask";
import { type AnyObject, isRecord } from "@/lib/model/object";
import { maskFeed } from "./mask";

const COPIES: string[] = [ANNOTATION.lastApplied, ANNOTATION.clusternetLastApplied];
/** Any other annotation of a Secret may be some tool's copy of it. */
const HARMLESS =
  /^(berth\.dev|apps\.clusternet\.io|meta\.helm\.sh)\/|^kubernetes\.io\/service-account\./;

/** A member's object, fit to be shown: no Secret data, also none that is nested or kept as a copy. */
export function maskLive(object: AnyObject): AnyObject {
  const { managedFields, ...metadata } = object.metadata;
  return masked({ ...object, metadata }) as AnyObject;
}

function masked(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(masked);
  if (!isRecord(value)) return value;
  const shown = isKubeObject(value) ? withoutCopies(maskFeed(value)) : value;
  return Object.fromEntries(Object.entries(shown).map(([key, at]) => [key, masked(at)]));
}

function withoutCopies(object: AnyObject): AnyObject {
  const { annotations } = object.metadata;
  if (!isRecord(annotations)) return object;
  const hides = (key: string): boolean =>
    COPIES.includes(key) ||
    (isSecret(object) && (!HARMLESS.test(key) || key.startsWith(ANNOTATION.appliedHash)));
  const entries = Object.entries(annotations).map(([key, text]) => [key, hides(key) ? MASK : text]);
  return { ...object, metadata: { ...object.metadata, annotations: Object.fromEntries(entries) } };
}
