import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { isBackup, LARGEST_BACKUP } from "@/lib/model/backup";
import { messageOf } from "@/lib/model/errors";
import { LIMITS, PAST_LIMIT } from "@/lib/model/limits";
import { byText } from "@/lib/model/object";
import type { SourceFile } from "@/lib/model/source";
import { UsageError } from "./exit";
import { tell, warning } from "./output/terminal";

const STANDARD_INPUT = "-";
const MANIFEST_FILE = /\.(ya?ml|json)$/i;

/** Reads what `-f` names: files, folders with all that is below them, and `-`. */
export async function readFiles(paths: string[]): Promise<SourceFile[]> {
  const expanded = await Promise.all(paths.map((path) => explaining(path, expand(path))));
  const files: SourceFile[] = [];
  let room = LIMITS.inputBytes;
  for (const path of new Set(expanded.flat())) {
    const name = path === STANDARD_INPUT ? "<stdin>" : path;
    const bytes = await explaining(name, readAtMost(path, room));
    room -= bytes.length;
    // Among other files, the leftover of a failed export would go unnoticed.
    if (bytes.length === 0) tell([[warning("Warning"), `: ${name} is empty.`]]);
    files.push({ name, text: decode(name, bytes) });
  }
  return files;
}

async function expand(path: string): Promise<string[]> {
  if (path === STANDARD_INPUT || !(await stat(path)).isDirectory()) return [path];
  const found = await filesBelow(path);
  if (found.length === 0) throw new Error("The folder holds no .yaml, .yml or .json file.");
  return found;
}

/** Links to folders are not followed, since they can form a loop. */
async function filesBelow(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const found: string[][] = [];
  for (const entry of entries.sort(byText(({ name }) => name))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory()) found.push(await filesBelow(path));
    else if (MANIFEST_FILE.test(entry.name)) found.push([path]);
  }
  return found.flat();
}

/** Counts while reading, since a pipe does not tell its size. */
async function readAtMost(path: string, room: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    chunks.push(chunk);
    if (size <= room) continue;
    if (!isBackup(String(chunks[0]))) throw new Error(PAST_LIMIT.inputBytes);
    if (size > LARGEST_BACKUP) throw new Error("The backup is larger than the limit of 500 MiB.");
  }
  return Buffer.concat(chunks);
}

function decode(name: string, bytes: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new UsageError(`${name}: The file is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

async function explaining<T>(name: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (cause) {
    const { errno = 0, path = name } = cause as NodeJS.ErrnoException;
    const reason = getSystemErrorMap().get(errno)?.[1] ?? messageOf(cause);
    throw new UsageError(`${path}: ${reason}`, { cause });
  }
}
