import { messageOf } from "@/lib/model/errors";
import { feedKey, feedOf, isKubeObject } from "@/lib/model/feed";
import { type AnyObject, isRecord } from "@/lib/model/object";
import type { OverrideEntry } from "@/lib/model/resources";
import { parseValue } from "@/lib/model/yaml-read";
import { applyJsonPatch, PatchError } from "./json-patch";
import { applyMergePatch } from "./merge-patch";

export interface EntryFailure {
  /** The entry's place in its list. */
  entry: number;
  message: string;
  unsupported: boolean;
}

/** Applies the entries of one override in order. If one fails, none counts. */
export function applyEntries(
  object: AnyObject,
  entries: OverrideEntry[],
): { object: AnyObject } | { failure: EntryFailure } {
  let current = object;
  for (const [index, entry] of entries.entries()) {
    try {
      current = applyEntry(current, entry);
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
      return { failure: failureOf(entry, index, error) };
    }
  }
  return { object: current };
}

/** Finds the entries that are wrong whatever object they meet. */
export function checkEntries(entries: OverrideEntry[]): EntryFailure[] {
  return entries.flatMap((entry, index) => {
    try {
      readPatch(entry);
      return [];
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
      return [failureOf(entry, index, error)];
    }
  });
}

function failureOf({ name, type }: OverrideEntry, index: number, error: PatchError): EntryFailure {
  const label = name ? `patch "${name}"` : `patch ${index + 1}`;
  return {
    entry: index,
    message: `${label}: ${error.message}`,
    unsupported: type.startsWith("Field"),
  };
}

/** Null for a blank value. */
function readPatch({ type, value }: OverrideEntry): unknown {
  let patch: unknown;
  try {
    patch = parseValue(value);
  } catch (error) {
    throw new PatchError(`its value cannot be read: ${messageOf(error)}`);
  }
  const isList = type.endsWith("JSONPatch");
  if (patch === null || (isList ? Array.isArray(patch) : isRecord(patch))) return patch;
  throw new PatchError(`a ${type} value must be ${isList ? "a list of operations" : "an object"}`);
}

function applyEntry(object: AnyObject, entry: OverrideEntry): AnyObject {
  const patch = readPatch(entry);
  if (patch === null) return object;
  const result = patched(object, entry, patch);
  if (isKubeObject(result) && feedKey(feedOf(result)) === feedKey(feedOf(object))) return result;
  throw new PatchError(
    "an override may not change an object's apiVersion, kind, name or namespace",
  );
}

function patched(
  object: AnyObject,
  { type, overrideChart }: OverrideEntry,
  patch: unknown,
): unknown {
  if (type === "Helm") throw new PatchError("the type Helm applies only to a HelmChart");
  if (overrideChart) throw new PatchError("overrideChart applies only to a HelmChart");
  if (type === "JSONPatch") return applyJsonPatch(object, patch);
  if (type === "MergePatch") return applyMergePatch(object, patch);
  throw new PatchError(`the type ${type} is not supported yet`);
}
