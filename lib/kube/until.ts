import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 100;

/** Asks again and again until something holds. `what` completes "Gave up waiting for". */
export async function until(
  what: string,
  { patienceMs, signal }: { patienceMs: number; signal?: AbortSignal },
  holds: () => Promise<boolean>,
): Promise<void> {
  const deadline = Date.now() + patienceMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(POLL_MS, undefined, { signal });
  }
}
