import { Parser, type ReadEntry } from "tar";
import { parse } from "yaml";
import { isRecord } from "@/lib/model/object";

const SCHEMA = /(^[^/]+|\/charts\/[^/]+)\/values\.schema\.json$/;
const SUBCHART = /\/charts\/[^/]+\.tgz$/;
/** What Helm itself unpacks at most. */
const LARGEST_BYTES = 100 * 2 ** 20;
const DEEPEST_SUBCHART = 10;
/** Where Helm takes a chart's schema to be, so a relative reference names a file too. */
const SCHEMA_ADDRESS = "file:///values.schema.json";

/** By path. `budget` is how many bytes may still be unpacked. */
function filesIn(
  archive: Buffer,
  filter: (path: string) => boolean,
  budget = { bytes: LARGEST_BYTES },
): Promise<[string, Buffer][]> {
  return new Promise((resolve, reject) => {
    const files: Promise<[string, Buffer]>[] = [];
    const onReadEntry = (entry: ReadEntry): void => {
      if ((budget.bytes -= entry.size) < 0) parser.abort(new Error("it is too large"));
      else files.push(entry.concat().then((bytes) => [entry.path, bytes]));
    };
    const parser = new Parser({ filter, onReadEntry, strict: true });
    parser
      .on("error", reject)
      .on("end", () => resolve(Promise.all(files)))
      .end(archive);
  });
}

function notAnArchive(): never {
  throw new Error("what the repository gave is not a chart's archive");
}

/** The chart's own Chart.yaml. */
export function metadataOf(archive: Buffer): Promise<unknown> {
  return filesIn(archive, (path) => /^[^/]+\/Chart\.yaml$/.test(path))
    .then(
      ([file = notAnArchive()]) =>
        parse(String(file[1]), { schema: "failsafe", logLevel: "error" }) as unknown,
    )
    .catch(notAnArchive);
}

/**
 * Helm would look for a file that a schema refers to, not in the chart, but on whichever machine it
 * runs. Says which schema of the chart or its subcharts does that, if one does.
 */
export async function fileReferenceIn(
  archive: Buffer,
  budget = { bytes: LARGEST_BYTES },
  depth = 0,
): Promise<string | undefined> {
  if (depth > DEEPEST_SUBCHART) notAnArchive();
  const isWanted = (path: string): boolean => SCHEMA.test(path) || SUBCHART.test(path);
  for (const [path, bytes] of await filesIn(archive, isWanted, budget).catch(notAnArchive)) {
    if (SUBCHART.test(path)) {
      const inner = await fileReferenceIn(bytes, budget, depth + 1);
      if (inner) return inner;
    } else {
      const file = fileNamedBy(bytes);
      if (file) return `${path} refers to the file ${file.slice(0, 200)}`;
    }
  }
  return undefined;
}

const REFERRING = ["$ref", "$dynamicRef", "$recursiveRef", "$schema"];

function fileNamedBy(schema: Buffer): string | undefined {
  const own = new Set([SCHEMA_ADDRESS]);
  const references: [written: string, address: string][] = [];
  const open: [unknown, string][] = [[parsed(schema), SCHEMA_ADDRESS]];
  for (const [node, outer] of open) {
    if (typeof node !== "object" || node === null) continue;
    const keywords = isRecord(node) ? node : ({} as Record<string, unknown>);
    const base = resolved(keywords.$id, outer) ?? outer;
    own.add(base);
    for (const written of REFERRING.map((keyword) => keywords[keyword]))
      if (typeof written === "string") references.push([written, resolved(written, base) ?? base]);
    for (const child of Object.values(node)) open.push([child, base]);
  }
  return references.find(([, address]) => address.startsWith("file:") && !own.has(address))?.[0];
}

/** Without its fragment. */
function resolved(reference: unknown, base: string): string | undefined {
  return typeof reference === "string" ? URL.parse(reference, base)?.href.split("#")[0] : undefined;
}

/** Helm reports a schema that is not JSON. */
function parsed(schema: Buffer): unknown {
  try {
    return JSON.parse(String(schema));
  } catch {
    return undefined;
  }
}
