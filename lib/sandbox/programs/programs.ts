import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { messageOf } from "@/lib/model/errors";
import { tryLock } from "../lock";
import { catalog, objectionTo, type ProgramName, programNames, type Programs } from "./catalog";
import { fetchFromConda } from "./conda";
import { fetchReleases, releaseArchitecture } from "./releases";
import type { Order, Source } from "./source";

export interface ProgramOptions {
  env?: Order["env"];
  platform?: NodeJS.Platform;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

interface Search {
  found: Partial<Programs>;
  /** For each program without a suitable copy, what is wrong with the copies there are. */
  missing: Map<ProgramName, string[]>;
}

const STAGING = "staging-";

/** The paths of the programs that the sandbox runs. Installs those that the machine lacks. */
export async function ensurePrograms(options: ProgramOptions = {}): Promise<Programs> {
  if ((options.platform ?? process.platform) === "win32") {
    throw new Error("The Kubernetes servers do not run on Windows. Start the sandbox in WSL.");
  }
  return ensure(programNames, "The sandbox needs:", options);
}

/** The path of `helm`, which is installed in the same way. */
export async function ensureHelm(options: ProgramOptions = {}): Promise<string> {
  return (await ensure(["helm"], "Charts need:", options)).helm;
}

async function ensure<Name extends ProgramName>(
  wanted: readonly Name[],
  heading: string,
  options: ProgramOptions,
): Promise<Pick<Programs, Name>> {
  const { env = process.env, platform = process.platform, signal, onProgress } = options;
  const first = await search(wanted, env);
  if (first.missing.size === 0) return first.found as Programs;

  const source = await chooseSource(env, platform);
  if (!source) throw new Error(whatToInstall(heading, first));

  const release = await waitForCache(cacheFolder(env), options);
  try {
    // Whoever held the cache before us may have done the work.
    const names = [...(await search(wanted, env)).missing.keys()];
    if (names.length > 0) {
      onProgress?.(`Getting ${names.join(", ")} from ${source.name}`);
      await install(source, { names, env, signal });
    }
  } catch (cause) {
    signal?.throwIfAborted();
    const problem = `Could not get the programs from ${source.name}: ${messageOf(cause)}`;
    throw new Error(`${problem}\n\n${whatToInstall(heading, first)}`, { cause });
  } finally {
    await release();
  }

  const last = await search(wanted, env);
  if (last.missing.size > 0) throw new Error(whatToInstall(heading, last));
  return last.found as Programs;
}

function cacheFolder({ XDG_CACHE_HOME: home }: Order["env"]): string {
  return join(home && isAbsolute(home) ? home : join(homedir(), ".cache"), "berth");
}

async function search(wanted: readonly ProgramName[], env: Order["env"]): Promise<Search> {
  const folders = [env.BERTH_TOOLS_DIR, env.PATH, join(cacheFolder(env), "bin")];
  const path = folders.filter(Boolean).join(delimiter);
  const result: Search = { found: {}, missing: new Map() };
  const choices = await Promise.all(wanted.map((name) => firstSuitable(name, path)));
  for (const { name, file, objections } of choices) {
    if (file) result.found[name] = file;
    else result.missing.set(name, objections);
  }
  return result;
}

async function firstSuitable(
  name: ProgramName,
  path: string,
): Promise<{ name: ProgramName; file?: string; objections: string[] }> {
  const objections: string[] = [];
  for (const file of new Set(await which(name, { path, all: true, nothrow: true }))) {
    const objection = await objectionTo(name, resolve(file));
    if (!objection) return { name, file: resolve(file), objections };
    objections.push(objection);
  }
  return { name, objections };
}

async function chooseSource(env: Order["env"], platform: string): Promise<Source | undefined> {
  const micromamba = env.PATH && (await which("micromamba", { path: env.PATH, nothrow: true }));
  if (micromamba) {
    return { name: "conda-forge", fetch: (order) => fetchFromConda(resolve(micromamba), order) };
  }
  if (platform !== "linux" || !releaseArchitecture) return undefined;
  return { name: "their makers' releases", fetch: fetchReleases };
}

async function waitForCache(cache: string, options: ProgramOptions): Promise<() => Promise<void>> {
  for (let told = false; ; told = true) {
    const lock = await tryLock(join(cache, "lock"));
    if ("release" in lock) return lock.release;
    if (!told) options.onProgress?.(`Waiting for process ${lock.heldBy} to install the programs`);
    await sleep(250, undefined, { signal: options.signal });
  }
}

/** A program enters the cache by a rename, once it has run, so the cache never holds half of one. */
async function install(source: Source, order: Omit<Order, "staging" | "log">): Promise<void> {
  const cache = cacheFolder(order.env);
  await clearStaging(cache);
  await mkdir(join(cache, "bin"), { recursive: true });
  const staging = await mkdtemp(join(cache, STAGING));
  try {
    const folder = await source.fetch({ ...order, staging, log: join(cache, "install.log") });
    for (const name of order.names) {
      const objection = await objectionTo(name, join(folder, name));
      if (objection) throw new Error(objection);
      await rename(join(folder, name), join(cache, "bin", name));
    }
  } finally {
    await clearStaging(cache);
  }
}

/** Only the holder of the lock stages anything, so the rest is from runs that were killed. */
async function clearStaging(cache: string): Promise<void> {
  for (const entry of await readdir(cache)) {
    if (!entry.startsWith(STAGING)) continue;
    await rm(join(cache, entry), { recursive: true, force: true, maxRetries: 3 });
  }
}

function whatToInstall(heading: string, { missing }: Search): string {
  const lines = [...missing].map(([name, objections]) => {
    const seen = objections.length > 0 ? ` (${objections.join("; ")})` : "";
    return `  ${name} ${catalog[name].suits.join(" to ")}${seen}`;
  });
  return [
    heading,
    ...lines,
    "Put them on PATH, or in a folder that BERTH_TOOLS_DIR names.",
    "With micromamba on PATH, Berth gets them from conda-forge by itself.",
  ].join("\n");
}
