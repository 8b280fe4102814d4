import { createHmac, hash } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { isRecord } from "./object";

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return stringify(value) ?? "null";
}

/** Whether `canonicalJson` would give equal text. So, unlike other deep comparisons, it takes an undefined field for an absent one. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  if (isRecord(a) && isRecord(b)) return sameFields(a, b);
  return (a ?? null) === (b ?? null) || Object.is(a, b);
}

function sameFields(a: Record<string, unknown>, b: Record<string, unknown>): boolean {
  let unmatched = 0;
  for (const key in b) if (b[key] !== undefined) unmatched++;
  for (const key in a) {
    if (a[key] === undefined) continue;
    if (!Object.hasOwn(b, key) || b[key] === undefined || !sameJson(a[key], b[key])) return false;
    unmatched--;
  }
  return unmatched === 0;
}

export function sha256(text: string): string {
  return hash("sha256", text);
}

export function digest(value: unknown, length = 16): string {
  return sha256(canonicalJson(value)).slice(0, length);
}

/** For secret data: without the key, nobody can test guesses against the result. */
export function keyedDigest(key: string, value: unknown): string {
  return createHmac("sha256", key).update(canonicalJson(value)).digest("hex").slice(0, 32);
}

/** The same text gives the same UUID. */
export function uuidFrom(text: string): string {
  return sha256(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
