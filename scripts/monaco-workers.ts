import path from "node:path";
import { build } from "esbuild";

const root = path.join(import.meta.dirname, "..");
const EDITOR_WORKER = "monaco-editor/editor/editor.worker.js";

/** Bundles the editor's web workers into public/, so that Berth serves them itself. */
export async function buildWorkers(): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: { "editor.worker": EDITOR_WORKER, "yaml.worker": "monaco-yaml/yaml.worker.js" },
    // monaco-yaml names the worker by a path that Monaco no longer exports.
    alias: { "monaco-editor/esm/vs/editor/editor.worker.js": EDITOR_WORKER },
    outdir: "public/monaco",
    bundle: true,
    minify: true,
    format: "esm",
    logLevel: "warning",
  });
}
