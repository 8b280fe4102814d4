import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { sha256 } from "@/lib/model/digest";

/*
 * A lock is a folder of claims, each an empty file named for the process that made it. A contender
 * adds its claim first and looks for others second, so two can never both win. A claim counts only
 * while its process lives. Locks that expire by age would make the next run wait after a kill, and
 * would be lost whenever a laptop sleeps.
 */

export type LockAttempt = { release(): Promise<void> } | { heldBy: number };

const ROUNDS = 8;

export async function tryLock(folder: string): Promise<LockAttempt> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const claim = [process.pid, await birthmark(process.pid), randomUUID()].join(".");
  const release = (): Promise<void> => rm(join(folder, claim), { force: true });
  for (let round = 1; ; round++) {
    await writeFile(join(folder, claim), "");
    const heldBy = await lockHolder(folder, claim);
    if (heldBy === undefined) return { release };
    await release();
    if (round === ROUNDS) return { heldBy };
    // Two that arrive together both step back; chance lets one of them through.
    await sleep(Math.random() * 50 * round);
  }
}

/** The ID of a living process that claims the lock. Clears away the claims of dead ones. */
export async function lockHolder(folder: string, ownClaim?: string): Promise<number | undefined> {
  for (const claim of await readdir(folder)) {
    const [, pid, mark] = /^(\d+)\.(\w+)\./.exec(claim) ?? [];
    if (claim === ownClaim || !pid) continue;
    if ((await birthmark(Number(pid))) === mark) return Number(pid);
    await rm(join(folder, claim), { force: true });
  }
  return undefined;
}

/** Tells a process from a later one with the same ID. Undefined if it is dead. */
async function birthmark(pid: number): Promise<string | undefined> {
  const { state, started } = await (process.platform === "linux" ? fromProc(pid) : fromPs(pid));
  if (!state || state.startsWith("Z")) return undefined;
  return sha256(started).slice(0, 16);
}

interface ProcessFacts {
  state: string | undefined;
  started: string;
}

async function fromProc(pid: number): Promise<ProcessFacts> {
  const read = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");
  const stat = await read(`/proc/${pid}/stat`);
  // The fields follow the program's name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const boot = await read("/proc/sys/kernel/random/boot_id");
  return { state: fields[0], started: `${boot} ${fields[19]}` };
}

async function fromPs(pid: number): Promise<ProcessFacts> {
  const options = { reject: false, env: { LC_ALL: "C", TZ: "UTC" } };
  const { stdout } = await execa("ps", ["-o", "state=,lstart=", "-p", String(pid)], options);
  const [state, ...started] = stdout.trim().split(/\s+/);
  return { state, started: started.join(" ") };
}
