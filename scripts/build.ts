// Builds what `berth` needs to run: build.ts [--if-stale] [--only cli|workers|fonts|openapi|pages]
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { hashInputs } from "./build-inputs";
import { ROOT, type Target, TARGETS } from "./build-targets";

const { values: flags } = parseArgs({
  options: { "if-stale": { type: "boolean" }, only: { type: "string", multiple: true } },
});

const unknown = flags.only?.find((name) => !TARGETS.some((target) => target.name === name));
if (unknown !== undefined) {
  console.error(`--only takes ${TARGETS.map(({ name }) => name).join(", ")}, not "${unknown}".`);
  process.exit(2);
}

/** The hash of the inputs is kept inside the output, so deleting the output also outdates it. */
async function make(target: Target): Promise<void> {
  const stamp = join(ROOT, target.output, ".inputs");
  const hash = await hashInputs(ROOT, target.inputs, target.skips);
  if (flags["if-stale"] && existsSync(stamp) && (await readFile(stamp, "utf8")) === hash) return;

  console.error(`Building ${target.description}`);
  await rm(stamp, { force: true });
  await target.build();
  await writeFile(stamp, hash);
}

for (const target of TARGETS) {
  if (flags.only?.includes(target.name) ?? true) await make(target);
}
