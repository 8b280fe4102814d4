import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { z } from "zod";
import type { Folder } from "@/lib/sandbox/folder";
import { lockHolder } from "@/lib/sandbox/lock";
import { writePrivateFile } from "@/lib/sandbox/private-file";
import { newToken } from "../process/console";

/** What the console keeps between starts, so that open tabs stay signed in. */
const consoleState = z.object({
  token: z.string().min(1),
  reviewerToken: z.string().min(1),
  /** A start has run to its end. The demo is never applied after that: the apps are the user's. */
  hasStarted: z.boolean(),
});
export type ConsoleState = z.output<typeof consoleState>;

export interface Ready {
  url: string;
  token: string;
  reviewerToken: string;
}

const stateFile = (folder: Folder): string => join(folder.state, "console.json");
const readyFile = (folder: Folder): string => join(folder.root, "ready.json");

export function defaultSandboxDir(dev = false): string {
  const { XDG_DATA_HOME: home } = process.env;
  const data = home && isAbsolute(home) ? home : join(homedir(), ".local", "share");
  return join(data, "berth", dev ? "sandbox-dev" : "sandbox");
}

/** Call it only while holding the folder. */
export async function loadState(folder: Folder): Promise<ConsoleState> {
  const file = stateFile(folder);
  if (!existsSync(file)) {
    const state = { token: newToken(), reviewerToken: newToken(), hasStarted: false };
    await saveState(folder, state);
    return state;
  }
  try {
    return consoleState.parse(JSON.parse(await readFile(file, "utf8")));
  } catch (cause) {
    throw new Error(`${file} cannot be read. Delete it to get new launch tokens.`, { cause });
  }
}

export function saveState(folder: Folder, state: ConsoleState): Promise<void> {
  return writePrivateFile(stateFile(folder), JSON.stringify(state));
}

export function writeReady(folder: Folder, ready: Ready): Promise<void> {
  return writePrivateFile(readyFile(folder), `${JSON.stringify(ready, null, 2)}\n`);
}

export function removeReady(folder: Folder): Promise<void> {
  return rm(readyFile(folder), { force: true });
}

/** A killed run leaves its ready.json behind. That of a sandbox that still runs must stay. */
export async function removeStaleReady(folder: Folder): Promise<void> {
  if (existsSync(folder.lock) && !(await lockHolder(folder.lock))) await removeReady(folder);
}
