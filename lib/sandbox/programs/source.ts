import { SingleBar } from "cli-progress";
import type { ProgramName } from "./catalog";

export interface Order {
  names: ProgramName[];
  /** An empty folder to work in. */
  staging: string;
  /** Where an installer's output goes. */
  log: string;
  env: Record<string, string | undefined>;
  signal?: AbortSignal;
}

/** Somewhere to get programs from. */
export interface Source {
  name: string;
  /** Resolves to a folder, inside the staging one, that holds each program under its name. */
  fetch(order: Order): Promise<string>;
}

/** Draws a bar on standard error during the work; without a terminal, a line now and then. */
export async function withProgressBar(
  label: string,
  work: (report: (fraction: number) => void) => Promise<void>,
): Promise<void> {
  const bar = new SingleBar({
    format: `  [{bar}] {percentage}% ${label}`,
    barsize: 30,
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    // Its default turns the terminal's line wrapping off, which a kill would leave that way.
    linewrap: true,
    gracefulExit: false,
  });
  bar.start(1, 0);
  try {
    await work((fraction) => bar.update(Math.min(fraction, 0.99)));
    bar.update(1);
  } finally {
    bar.stop();
  }
}
