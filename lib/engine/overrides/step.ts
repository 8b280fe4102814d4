import { isChart } from "@/lib/model/chart";
import { oncePerObject } from "@/lib/model/collections";
import { messageOf } from "@/lib/model/errors";
import { type Feed, isSecret } from "@/lib/model/feed";
import { dig, isRecord } from "@/lib/model/object";
import type { OverrideEntry } from "@/lib/model/resources";
import { parseValue } from "@/lib/model/yaml-read";
import { parsePointer, PatchError } from "./json-patch";

/** A document inside a string field. */
export interface Embedded {
  path: string[];
  format: "YAML" | "JSON";
}

/** One entry of an override, read and checked. */
export interface Step {
  /** Values: a merge in which a null that has nothing to remove is kept, since Helm gives it a meaning. */
  method: "JSONPatch" | "Merge" | "Values";
  patch: unknown;
  /** What it patches, if not the object itself. */
  field?: Embedded;
}

/** Undefined for a blank value. */
export function stepOf(
  entry: OverrideEntry,
  target: Pick<Feed, "apiVersion" | "kind"> | undefined,
): Step | undefined {
  const { type, overrideChart, fieldPath, fieldFormat = "YAML" } = entry;
  const patch = readPatch(entry);
  if (patch === null) return undefined;
  if (target && isChart(target) && type !== "Helm")
    throw new PatchError(`a HelmChart takes only the type Helm, not ${type}`);
  if (target && !isChart(target) && (type === "Helm" || overrideChart)) {
    throw new PatchError(
      `${type === "Helm" ? "the type Helm" : "overrideChart"} applies only to a HelmChart`,
    );
  }
  if (type === "Helm")
    return overrideChart
      ? { method: "Merge", patch: forChart(patch) }
      : { method: "Values", patch: { values: patch } };

  const method = type.endsWith("JSONPatch") ? "JSONPatch" : "Merge";
  if (type === "JSONPatch" && target && isSecret(target)) refuseDisclosure(patch as unknown[]);
  if (!type.startsWith("Field")) return { method, patch };
  return {
    method,
    patch,
    field: { path: parsePointer(fieldPath || undefined, "fieldPath"), format: fieldFormat },
  };
}

const readPatch = oncePerObject(({ type, value }: OverrideEntry): unknown => {
  let patch: unknown;
  try {
    patch = parseValue(value);
  } catch (error) {
    throw new PatchError(`its value cannot be read: ${messageOf(error)}`);
  }
  const isList = type.endsWith("JSONPatch");
  if (patch === null || (isList ? Array.isArray(patch) : isRecord(patch))) return patch;
  throw new PatchError(`a ${type} value must be ${isList ? "a list of operations" : "an object"}`);
});

/** A Secret's metadata is stored and shown in the open, so none of its data may get there. */
function refuseDisclosure(operations: unknown[]): void {
  const index = operations.findIndex(
    (operation) =>
      ["copy", "move"].includes(String(dig(operation, "op"))) &&
      !/^\/(metadata|type)(\/|$)/.test(String(dig(operation, "from"))) &&
      !/^\/(data|stringData)(\/|$)/.test(String(dig(operation, "path"))),
  );
  if (index >= 0)
    throw new PatchError(`operation ${index + 1} would take a Secret's values out of its data`);
}

/** The API discards changes to which chart it is and where it goes, and a HelmChart has no values. */
function forChart(patch: unknown): unknown {
  const { values, ...rest } = patch as Record<string, unknown>;
  if (!isRecord(rest.spec)) return rest;
  const { chart, targetNamespace, ...spec } = rest.spec;
  return { ...rest, spec };
}
