import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { execaNode } from "execa";

const BERTH = join(import.meta.dirname, "..", "..", "dist", "berth.js");

export interface Ready {
  url: string;
  token: string;
  reviewerToken: string;
}

export function readyIn(dir: string): Ready {
  return JSON.parse(readFileSync(join(dir, "ready.json"), "utf8"));
}

/** Runs the built command until `stop`. Resolves once `isReady` holds, given its output so far. */
export async function runBerth(args: string[], isReady: (output: string) => boolean) {
  const child = execaNode(BERTH, args, {
    all: true,
    reject: false,
    ipc: false,
    nodeOptions: [],
    env: { NO_COLOR: "1", FORCE_COLOR: undefined },
    forceKillAfterDelay: 60_000,
  });
  let output = "";
  let ended = false;
  child.all.on("data", (chunk) => (output += chunk));
  void child.then(() => (ended = true));

  async function stop() {
    child.kill("SIGTERM");
    await child;
  }

  try {
    // A first start may have to fetch Kubernetes.
    await expect.poll(() => ended || isReady(output), { timeout: 900_000 }).toBe(true);
    if (ended) throw new Error("It ended.");
  } catch (cause) {
    await stop();
    throw new Error(`berth ${args[0]} did not become ready:\n${output}`, { cause });
  }
  return { output, stop };
}

export async function startSandbox(...flags: string[]) {
  const dir = await mkdtemp(join(tmpdir(), "berth-e2e-"));
  const berth = await runBerth(["sandbox", "--dir", dir, "--port", "0", ...flags], () =>
    existsSync(join(dir, "ready.json")),
  );
  async function stop() {
    await berth.stop();
    await rm(dir, { recursive: true, force: true });
  }
  return { dir, stop };
}
