// Checks Berth against files that are not part of the project: npm run conformance -- FOLDER
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { startVitest } from "vitest/node";

const [folder, ...filters] = process.argv.slice(2);
if (!folder || !existsSync(folder)) {
  console.error(
    "Usage: npm run conformance -- FOLDER [FILTER]. docs/testing.md says what it holds.",
  );
  process.exit(2);
}
// npm runs scripts in the project, wherever it was called.
process.env.BERTH_CONFORMANCE = resolve(process.env.INIT_CWD ?? ".", folder);
await startVitest("test", filters, {
  run: true,
  config: `${import.meta.dirname}/vitest.config.ts`,
});
