import { closeSync, openSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { spawnTied } from "@/lib/kube/lifeline";

export interface ChildOptions {
  /** What to call it in errors. */
  name: string;
  program: string;
  args: string[];
  /** The file that takes its output. It is emptied first. */
  log: string;
  cwd: string;
  env: Record<string, string | undefined>;
}

export interface Child {
  /** Resolves when the program has ended: to nothing after a clean exit, else to how it ended. */
  ended: Promise<string | undefined>;
  /** An error that names the program and quotes the end of its log. */
  explain(what: string): Promise<Error>;
  /** Kills the program, after asking it to leave and waiting `graceMs`, if that is given. */
  stop(graceMs?: number): Promise<void>;
}

const QUOTED_LINES = 5;

/** Starts a program that cannot outlive this process. */
export function startChild({ name, program, args, log, cwd, env }: ChildOptions): Child {
  const output = openSync(log, "w", 0o600);
  const child = spawnTied(program, args, { cwd, env, output });
  closeSync(output);

  const ended = new Promise<string | undefined>((resolve) => {
    child.once("error", (error) => resolve(`could not start (${error.message})`));
    child.once("exit", (status, signal) => {
      if (signal) resolve(`was ended by ${signal}`);
      else resolve(status === 0 ? undefined : `exited with status ${status}`);
    });
  });

  return {
    ended,
    async explain(what) {
      const text = await readFile(log, "utf8").catch(() => "");
      const lines = text.split("\n").filter(Boolean).slice(-QUOTED_LINES);
      const quote = lines.map((line) => `\n  ${line.slice(0, 300)}`).join("");
      return new Error(`${name} ${what}. Its log is ${log}${quote}`);
    },
    async stop(graceMs = 0) {
      child.kill(graceMs > 0 ? "SIGTERM" : "SIGKILL");
      const overdue = setTimeout(() => child.kill("SIGKILL"), graceMs);
      await ended;
      clearTimeout(overdue);
    },
  };
}
