import { once } from "node:events";
import { inspect } from "node:util";
import { scopeWithin } from "@/lib/kube/scope";
import { EXIT, type Exit } from "../exit";
import { reportFailure } from "../failure";

/** The span of a command that runs until it is stopped. */
export interface Lifetime {
  /** Aborts when the process is to end. */
  signal: AbortSignal;
  /** Runs at the end, the latest first, even if the start has failed. */
  defer(cleanUp: () => unknown): void;
  fail(error: unknown): void;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** The sandbox's children cannot outlive this process, so even an exit by force leaves none. */
const STOP_DEADLINE_MS = 20_000;

/** Runs `start`, waits for a signal or a failure, cleans up, and ends the process. */
export async function runUntilStopped(start: (life: Lifetime) => Promise<void>): Promise<never> {
  const end = scopeWithin();
  const ended = once(end.signal, "abort");
  const cleanUps: (() => unknown)[] = [];
  let status: Exit = EXIT.done;

  function fail(error: unknown): void {
    // Whatever is under way fails once the end has begun, and that is no news.
    if (end.signal.aborted) return;
    status = reportFailure(error);
    end.abort();
  }

  // npm passes on a Ctrl-C that the terminal has sent already, so a second one means nothing.
  for (const name of SIGNALS) process.on(name, () => end.abort());
  // Next logs these and carries on, which would leave a broken controller looking alive.
  for (const name of ["uncaughtException", "unhandledRejection"]) {
    process.on(name, (error: unknown) => fail(new Error(inspect(error))));
  }

  const started = start({ signal: end.signal, defer: (step) => cleanUps.push(step), fail });
  const settled = started.catch(fail);
  await ended;
  setTimeout(() => process.exit(status), STOP_DEADLINE_MS);
  await settled;
  for (const cleanUp of cleanUps.reverse()) {
    await Promise.resolve().then(cleanUp).catch(reportFailure);
  }
  process.exit(status);
}

/** Stops waiting for a step that takes no signal itself. */
export async function unlessStopped<T>(signal: AbortSignal, step: Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const stopped = once(signal, "abort").then(() => Promise.reject(signal.reason));
  return Promise.race([step, stopped]);
}
