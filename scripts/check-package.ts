// Installs Berth outside the checkout, and has it deliver an app: check-package.ts [tarball] [git]
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { until } from "@/lib/kube/until";
import { ROOT } from "./build-targets";

/** Each gives the arguments with which npm, in a folder, installs the package. */
const SOURCES: Record<string, (dir: string) => Promise<string[]>> = {
  async tarball(dir) {
    await execa("npm", ["pack", "--pack-destination", dir], { cwd: ROOT });
    const [tarball = ""] = await readdir(dir);
    return ["--global", "--prefix", dir, join(dir, tarball)];
  },
  /** The last commit, not the working tree. Under --global, npm would install the clone over itself. */
  async git(dir) {
    await writeFile(join(dir, "package.json"), "{}");
    const { stdout: commit } = await execa("git", ["rev-parse", "HEAD"], { cwd: ROOT });
    return [`git+${pathToFileURL(ROOT).href}#${commit}`];
  },
};

const PATIENCE = { patienceMs: 600_000 };

/** As in a user's shell: nothing of the checkout is on the path, and no npm script is running. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([key]) => !/^(npm_(package|lifecycle|config_(local_|global_)?prefix)|INIT_CWD)/.test(key),
    ),
  ),
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.startsWith(ROOT))
    .join(":"),
} as unknown as NodeJS.ProcessEnv;

async function check(dir: string, source: string[]): Promise<void> {
  const run = execa({ cwd: dir, env, extendEnv: false });
  const flags = ["--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
  await run("npm", ["install", ...flags, ...source]);
  const berth = join(dir, source.includes("--global") ? "bin" : "node_modules/.bin", "berth");
  const examples = join(await realpath(berth), "..", "..", "examples");
  const state = join(dir, "fleet");
  const sandbox = run(
    berth,
    ["sandbox", "--dir", state, "--members", "2", "--empty", "--port", "0"],
    { reject: false },
  );
  try {
    const ready = join(state, "ready.json");
    await Promise.race([
      until("the sandbox", PATIENCE, () =>
        Promise.resolve(existsSync(ready) || sandbox.exitCode !== null),
      ),
      sandbox.then(({ stderr }) => assert.fail(`The sandbox ended: ${stderr}`)),
    ]);
    const { url, token } = JSON.parse(await readFile(ready, "utf8")) as Record<string, string>;
    const get = async (path: string): Promise<string> => {
      const response = await fetch(url + path, { headers: { authorization: `Bearer ${token}` } });
      assert.equal(response.status, 200, path);
      return response.text();
    };

    const app = join(examples, "quickstart", "app.yaml");
    await run(berth, ["apply", "--kubeconfig", join(state, "kubeconfig"), "-f", app]);
    await until("the app to be ready", PATIENCE, async () => {
      const { health } = JSON.parse(await get("/api/subscriptions/default/hello")) as {
        health: string;
      };
      return health === "Ready";
    });
    const assets = (await get("/")).match(/\/_next\/static\/[^"\\]+/g) ?? [];
    assert.ok(assets.length > 0, "The overview names no script.");
    for (const path of new Set([
      ...assets,
      "/editor",
      "/monaco/yaml.worker.js",
      "/docs/openapi.json",
    ]))
      await get(path);
  } finally {
    sandbox.kill("SIGTERM");
    await sandbox;
  }
}

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(SOURCES)) {
  const source = SOURCES[name];
  assert.ok(source, `Name tarball or git, not "${name}".`);
  const dir = await mkdtemp(join(tmpdir(), "berth-package-"));
  try {
    await check(dir, await source(dir));
    console.log(`Installed from ${name}, Berth delivers an app and serves its console.`);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
