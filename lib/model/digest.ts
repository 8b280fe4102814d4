import { createHash, createHmac } from "node:crypto";
import { stringify } from "safe-stable-stringify";

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return stringify(value) ?? "null";
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || canonicalJson(a) === canonicalJson(b);
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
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
