import { parse } from "yaml";
import { sameJson } from "@/lib/model/digest";
import { isKubeObject } from "@/lib/model/feed";
import { type AnyObject, dig } from "@/lib/model/object";
import { itemsOf } from "@/lib/model/workload";
import { parseValue } from "@/lib/model/yaml-read";

/* A manifest is what Helm calls the YAML that a chart has rendered. */

const NEXT_DOCUMENT = /^(?=---(?:\s|$))/m;

function objectsOfDocument(text: string): AnyObject[] {
  const value = readDocument(text);
  const isList = /List$/.test(String(dig(value, "kind"))) && Array.isArray(dig(value, "items"));
  return (isList ? itemsOf(dig(value, "items")) : [value]).filter(isKubeObject);
}

function readDocument(text: string): unknown {
  try {
    return parseValue(text);
  } catch {
    // Helm takes what Berth refuses in a user's file: a repeated key, or a CRD of over 1 MiB.
  }
  try {
    const options = { version: "1.1", uniqueKeys: false, logLevel: "error" } as const;
    return JSON.parse(JSON.stringify(parse(text, options)));
  } catch {
    // The parser's message would quote the text.
    throw new Error("The chart has rendered YAML that cannot be read.");
  }
}

export function objectsIn(manifest = ""): AnyObject[] {
  return manifest.split(NEXT_DOCUMENT).flatMap(objectsOfDocument);
}

/** `change` gives undefined for an object to drop. A document in which nothing changes keeps its text. */
export function rewriteManifest(
  manifest: string,
  change: (object: AnyObject) => AnyObject | undefined,
): string {
  const documents = manifest.split(NEXT_DOCUMENT).map((text) => {
    const before = objectsOfDocument(text);
    const after = before.flatMap((object) => change(object) ?? []);
    if (sameJson(before, after)) return text;
    return after.map((object) => `---\n# Amended by Berth\n${JSON.stringify(object)}\n`).join("");
  });
  return documents.join("");
}
