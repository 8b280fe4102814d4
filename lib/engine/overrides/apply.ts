import { type Feed, feedKey, feedOf, isKubeObject } from "@/lib/model/feed";
import { formatPointer } from "@/lib/model/json-pointer";
import type { AnyObject } from "@/lib/model/object";
import type { OverrideEntry } from "@/lib/model/resources";
import { readEmbedded, writeEmbedded } from "./embedded";
import { applyJsonPatch, PatchError } from "./json-patch";
import { applyMergePatch, mergeValues } from "./merge-patch";
import { type Step, stepOf } from "./step";

export interface EntryFailure {
  /** The entry's place in its list. */
  entry: number;
  message: string;
}

/** Applies the entries of one override in order. If one fails, none counts. */
export function applyEntries(
  object: AnyObject,
  entries: OverrideEntry[],
): { object: AnyObject } | { failure: EntryFailure } {
  let current = object;
  for (const [index, entry] of entries.entries()) {
    try {
      const step = stepOf(entry, object);
      if (step) current = applyStep(current, step);
    } catch (error) {
      return { failure: failureOf(entry, index, error) };
    }
  }
  return { object: current };
}

/** Finds the entries that are wrong whatever their feed holds. */
export function checkEntries(entries: OverrideEntry[], target: Feed | undefined): EntryFailure[] {
  return entries.flatMap((entry, index) => {
    try {
      stepOf(entry, target);
      return [];
    } catch (error) {
      return [failureOf(entry, index, error)];
    }
  });
}

function failureOf({ name }: OverrideEntry, index: number, error: unknown): EntryFailure {
  if (!(error instanceof PatchError)) throw error;
  return {
    entry: index,
    message: `${name ? `patch "${name}"` : `patch ${index + 1}`}: ${error.message}`,
  };
}

export function patched(document: unknown, { method, patch }: Step): unknown {
  if (method === "JSONPatch") return applyJsonPatch(document, patch);
  return method === "Merge" ? applyMergePatch(document, patch) : mergeValues(document, patch);
}

function applyStep(object: AnyObject, step: Step): AnyObject {
  const result = step.field ? withFieldPatched(object, step, step.field) : patched(object, step);
  if (isKubeObject(result) && feedKey(feedOf(result)) === feedKey(feedOf(object))) return result;
  throw new PatchError(
    "an override may not change an object's apiVersion, kind, name or namespace",
  );
}

function withFieldPatched(
  object: AnyObject,
  step: Step,
  field: NonNullable<Step["field"]>,
): unknown {
  const document = readEmbedded(object, field);
  if (document === undefined) return object;
  const value = writeEmbedded(patched(document, step), field);
  return applyJsonPatch(object, [{ op: "replace", path: formatPointer(field.path), value }]);
}
