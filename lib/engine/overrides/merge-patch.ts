import { isRecord } from "@/lib/model/object";

/** RFC 7386. Keys pass through a Map, so that `__proto__` and `constructor` are plain data. json-merge-patch stops at those. */
export function applyMergePatch(document: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const merged = new Map(isRecord(document) ? Object.entries(document) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, applyMergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** Helm values. A null removes an earlier value; with none to remove it stays, and unsets the chart's own. */
export function mergeValues(values: unknown, layer: unknown): unknown {
  if (!isRecord(values) || !isRecord(layer)) return layer;
  const merged = new Map(Object.entries(values));
  for (const [key, value] of Object.entries(layer)) {
    if (value === null && (merged.get(key) ?? null) !== null) merged.delete(key);
    else merged.set(key, mergeValues(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}
