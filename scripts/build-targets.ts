import { chmod, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { execaNode } from "execa";
import { compressFiles } from "@/lib/http/compressed-files";
import { buildFonts, FONTS_FOLDER } from "./fonts";
import { buildWorkers } from "./monaco-workers";
import { buildOpenApi, OPENAPI_FOLDER } from "./openapi";

export const ROOT = join(import.meta.dirname, "..");

export interface Target {
  name: string;
  description: string;
  /** Files and folders, less `skips`. A change to any of them outdates `output`. */
  inputs: string[];
  skips: string[];
  output: string;
  build(): Promise<void>;
}

const COMMON = ["package-lock.json", "tsconfig.json", "scripts/build-targets.ts"];

/** Every command loads these, and they are hundreds of files unless they are bundled. */
const BUNDLED = [
  "zod",
  "yaml",
  "commander",
  "diff",
  "execa",
  "get-stream",
  "semver",
  "undici",
  "@kubernetes/client-node",
];

/** Bundled CommonJS code still calls `require` for Node's own modules. */
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

/** The Kubernetes package does not say that its 700 generated files can be left out where unused. */
const shakeGeneratedClient: Plugin = {
  name: "shake the generated client",
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) =>
      resolveDir.includes(join("@kubernetes", "client-node"))
        ? { path: join(resolveDir, path), sideEffects: false }
        : undefined,
    );
  },
};

async function buildCli(): Promise<void> {
  const manifest = await readFile(join(ROOT, "package.json"), "utf8");
  const { dependencies } = JSON.parse(manifest) as { dependencies: Record<string, string> };
  await rm(join(ROOT, "dist"), { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: { berth: "lib/cli/main.ts" },
    outdir: "dist",
    bundle: true,
    // Each command becomes a chunk of its own, which is loaded only when it runs.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.20",
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    plugins: [shakeGeneratedClient],
    banner: { js: BANNER },
    logLevel: "warning",
  });
  await chmod(join(ROOT, "dist", "berth.js"), 0o755);
}

/** With Turbopack, routes would reach their packages through links that `npm pack` drops. */
async function buildPages(): Promise<void> {
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  const { failed } = await execaNode(next, ["build", "--webpack"], {
    cwd: ROOT,
    env: { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" },
    nodeOptions: [],
    ipc: false,
    // Standard output is for the command that the build comes before.
    stdio: ["ignore", 2, 2],
    reject: false,
  });
  if (failed) process.exit(1);
  await compressFiles(ROOT);
}

export const TARGETS: Target[] = [
  {
    name: "cli",
    description: "the command line",
    inputs: [...COMMON, "package.json", "lib"],
    skips: ["lib/client"],
    output: "dist",
    build: buildCli,
  },
  {
    name: "workers",
    description: "the editor's workers",
    inputs: [...COMMON, "scripts/monaco-workers.ts"],
    skips: [],
    output: "public/monaco",
    build: buildWorkers,
  },
  {
    name: "fonts",
    description: "the fonts",
    inputs: [...COMMON, "scripts/fonts.ts"],
    skips: [],
    output: FONTS_FOLDER,
    build: () => buildFonts(ROOT),
  },
  {
    name: "openapi",
    description: "the OpenAPI document",
    inputs: [...COMMON, "package.json", "scripts/openapi.ts", "lib/contract", "lib/model"],
    skips: [],
    output: OPENAPI_FOLDER,
    build: buildOpenApi,
  },
  {
    name: "pages",
    description: "the console, which takes a minute or two",
    inputs: [
      ...COMMON,
      "next.config.js",
      "postcss.config.js",
      "scripts/fonts.ts",
      "app",
      "components",
      "lib",
    ],
    skips: ["lib/cli", "lib/reconcile", "lib/sandbox"],
    output: ".next",
    build: buildPages,
  },
];
