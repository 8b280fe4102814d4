import { messageOf } from "@/lib/model/errors";
import { parseJson } from "@/lib/model/json";
import { formatPointer } from "@/lib/model/json-pointer";
import { parseValue } from "@/lib/model/yaml-read";
import { toYaml } from "@/lib/model/yaml-write";
import { PatchError, readAt } from "./json-patch";
import type { Embedded } from "./step";

/** The document in a string field. Undefined for an empty string, which a patch leaves alone. */
export function readEmbedded(object: unknown, { path, format }: Embedded): unknown {
  const text = readAt(object, path);
  const where = formatPointer(path);
  if (typeof text !== "string") throw new PatchError(`${where} is not a string`);
  if (text === "") return undefined;
  if (format === "JSON" && parseJson(text) === undefined)
    throw new PatchError(`${where} does not hold JSON`);
  try {
    // JSON is read as YAML too, because `JSON.parse` would round a large integer without a word.
    return parseValue(text);
  } catch (error) {
    throw new PatchError(`${where} cannot be read as ${format}: ${messageOf(error)}`);
  }
}

export function writeEmbedded(document: unknown, { format }: Embedded): string {
  return format === "JSON" ? JSON.stringify(document, null, 4) : toYaml(document);
}
