import { setTimeout as sleep } from "node:timers/promises";

/** So a right that is taken away, or a token that is revoked, ends within this time. */
export const BELIEF_MS = 30_000;
/** While the hub does not answer, pages go on showing what was last seen for this long. */
const OUTAGE_MS = 5 * 60_000;
const PATIENCE_MS = 1000;

/** Keeps the hub's answer to one question about one user. Callers who ask at once share a request. */
export function belief<T>(ask: () => Promise<T>): () => Promise<T> {
  let known: { value: T; at: number } | undefined;
  let asking: Promise<T> | undefined;

  async function renew(): Promise<T> {
    try {
      const value = await ask();
      known = { value, at: Date.now() };
      return value;
    } finally {
      asking = undefined;
    }
  }

  return async () => {
    const last = known;
    if (!last || Date.now() - last.at > OUTAGE_MS) return (asking ??= renew());
    if (Date.now() - last.at < BELIEF_MS) return last.value;
    const answer = (asking ??= renew()).catch(() => last.value);
    return Promise.race([answer, sleep(PATIENCE_MS, last.value, { ref: false })]);
  };
}
