import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Connection } from "../connection";
import { kubeconfigFor } from "../kubeconfig-text";
import { spawnTied } from "../lifeline";
import { startOutlet } from "./outlet";
import { type Amend, startPostRenderer } from "./post-renderer";

/** Helm's own words. They may quote a value. */
class HelmError extends Error {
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
    // If Berth is killed, no helm is left to fight its successor, and no values or credentials on disk.
    const child = spawnTied(program, args, {
      cwd: home,
      env,
      output: "pipe",
      cleanUp: '/bin/rm -rf -- "$HOME"',
      timeout: Math.min(patienceMs, 2 ** 31 - 1),
      killSignal: "SIGKILL",
      signal,
    });
    const [output, complaints, [status, killedBy]] = await Promise.all([
      text(child.stdout as Readable),
      text(child.stderr as Readable),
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
