import { join } from "node:path";
import { execa, type Options } from "execa";
import { vi } from "vitest";

export const ROOT = join(import.meta.dirname, "..", "..");
export const BERTH = join(ROOT, "dist", "berth.js");

/** Runs the built command. It reaches no cluster but those in a kubeconfig that the test names. */
export function berth(args: string[], options: Options = {}) {
  const env = { KUBECONFIG: join(ROOT, "no-such-kubeconfig"), ...options.env };
  const stdin = options.input === undefined ? { stdin: "ignore" as const } : {};
  return execa(process.execPath, [BERTH, ...args], {
    cwd: ROOT,
    reject: false,
    ...stdin,
    ...options,
    env,
  });
}

/** Follows what a running command prints. */
export function watchOutput(child: ReturnType<typeof berth>) {
  let text = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (text += chunk));
  return {
    text: () => text,
    /** Resolves to the match. Fails at once if the command ends without printing one. */
    until: (pattern: RegExp) =>
      vi.waitUntil(
        () => {
          const match = pattern.exec(text);
          if (!match && child.stdout.closed)
            throw new Error(`It ended without ${pattern}:\n${text}`);
          return match;
        },
        { timeout: 200_000 },
      ),
  };
}

/** Starts `berth serve` on a free port. */
export async function startServe(kubeconfig: string, env = {}) {
  const child = berth(["serve", "--kubeconfig", kubeconfig, "--port", "0"], { env });
  const output = watchOutput(child);
  const [, url, token] = await output.until(/(http:\/\/127\.0\.0\.1:\d+)\/\?token=(\S+)\n/);
  async function stop() {
    child.kill("SIGTERM");
    return await child;
  }
  return { url, token, output, stop };
}
