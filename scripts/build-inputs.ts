import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";

const TEST_FILE = /\.test\.tsx?$/;

/** A hash of names and contents. Times would not do: a checkout changes them all. */
export async function hashInputs(root: string, inputs: string[], skips: string[]): Promise<string> {
  const hash = createHash("sha256");

  async function add(path: string): Promise<void> {
    const full = join(root, path);
    if (skips.includes(path) || TEST_FILE.test(path) || !existsSync(full)) return;
    if ((await stat(full)).isDirectory()) {
      for (const name of (await readdir(full)).sort()) await add(`${path}/${name}`);
    } else {
      hash.update(`\0${path}\0`).update(await readFile(full));
    }
  }

  for (const input of inputs) await add(input);
  return hash.digest("hex");
}
