import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";

export interface TiedOptions extends Omit<SpawnOptions, "env" | "stdio" | "detached"> {
  env: Record<string, string | undefined>;
  /** Where both of its outputs go: to pipes, or to an open file. */
  output: "pipe" | number;
  /** A fixed shell command, run once the program has ended or been killed. */
  cleanUp?: string;
}

/**
 * Starts a program that cannot outlive this process. A shell becomes the program, whose arguments it
 * passes on unread, and leaves a watcher that reads a pipe from us. However we end, SIGKILL included,
 * the kernel closes the pipe, and the watcher kills the program's process group. Libraries do this
 * from exit handlers, which a SIGKILL skips.
 */
export function spawnTied(
  program: string,
  args: string[],
  { env, output, cleanUp, ...options }: TiedOptions,
): ChildProcess {
  const first = cleanUp ? `kill -s KILL $$; ${cleanUp};` : "";
  const watcher = `(read -r _ <&3; ${first} kill -s KILL 0) >/dev/null 2>&1`;
  const script = `exec 3<&0; ${watcher} & exec "$@" 3<&- </dev/null`;
  return spawn("/bin/sh", ["-c", script, "berth-lifeline", program, ...args], {
    ...options,
    env: env as NodeJS.ProcessEnv,
    stdio: ["pipe", output, output],
    // A group of its own: the watcher must kill nothing else, and Ctrl-C must reach only us.
    detached: true,
  });
}
