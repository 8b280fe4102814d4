import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Connection } from "../connection";
import { kubeconfigFor } from "./kubeconfig";
import { startOutlet } from "./outlet";
import { type Amend, startPostRenderer } from "./post-renderer";

/** Helm's own words. They may quote a value. */
export class HelmError extends Error {
  override readonly name = "HelmError";
}

export interface Invocation {
  /** The subcommand and its flags, each with its value after `=`. */
  flags: string[];
  /** They come after `--`, so none is ever read as a flag. */
  operands: string[];
  /** By name, for the run's private folder, which is its working folder too. */
  files?: Record<string, string | Buffer>;
  cluster?: Connection;
  amend?: Amend;
  /** After this, helm is killed. */
  patienceMs: number;
  signal?: AbortSignal;
}

/**
 * This fixed script becomes helm, whose arguments it passes on unread. It leaves a watcher that reads
 * a pipe from us. However we end, SIGKILL included, the pipe closes, and the watcher kills helm and
 * removes the folder with its values and credentials. So no helm is left to fight our successor.
 */
const LIFELINE =
  'exec 3<&0; (read -r _ <&3; kill -s KILL $$; /bin/rm -rf -- "$HOME"; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&- </dev/null';

/** Resolves to what helm printed. It sees nothing of the user's environment, kubeconfig or Helm settings. */
export async function runHelm(program: string, invocation: Invocation): Promise<string> {
  const { flags, operands, files, cluster, amend, patienceMs, signal } = invocation;
  const kubeconfig = cluster ? await kubeconfigFor(cluster) : "";
  const home = await mkdtemp(join(tmpdir(), "berth-helm-"));
  const renderer = amend && (await startPostRenderer(home, amend));
  const outlet = await startOutlet(cluster?.server);
  try {
    for (const [name, content] of Object.entries({ ...files, kubeconfig }))
      await writeFile(join(home, name), content, { mode: 0o600 });
    const args = [...flags, ...(renderer?.flags ?? []), "--", ...operands];
    const env = {
      HOME: home,
      TMPDIR: home,
      KUBECONFIG: join(home, "kubeconfig"),
      ...outlet.env,
      ...renderer?.env,
    };
    const child = spawn("/bin/sh", ["-c", LIFELINE, "berth-lifeline", program, ...args], {
      cwd: home,
      env: env as Record<string, string> as NodeJS.ProcessEnv,
      // A group of its own: the watcher must kill nothing else.
      detached: true,
      timeout: Math.min(patienceMs, 2 ** 31 - 1),
      killSignal: "SIGKILL",
      signal,
    });
    const [output, complaints, [status, killedBy]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    if (status === 0) return output;
    throw (
      renderer?.failure() ??
      new HelmError(killedBy ? `helm was ended by ${killedBy}.` : errorIn(complaints))
    );
  } finally {
    renderer?.close();
    outlet.close();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Warnings come before it. */
function errorIn(complaints: string): string {
  const start = complaints.search(/^Error: /m);
  return complaints
    .slice(Math.max(start, 0))
    .replace(/^Error: (\w+ FAILED: )?/, "")
    .replace(/\s*Use --debug flag.*/, "")
    .trim();
}
