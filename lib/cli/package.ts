import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** This code runs from dist/ when built, and from lib/cli/ in development. */
function findRoot(folder: string): string {
  if (existsSync(join(folder, "package.json"))) return folder;
  if (folder === dirname(folder)) throw new Error("Berth's package.json is missing.");
  return findRoot(dirname(folder));
}

export const PACKAGE_ROOT = findRoot(import.meta.dirname);

export function packageVersion(): string {
  const manifest = readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}
