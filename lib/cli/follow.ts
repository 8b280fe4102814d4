import { setTimeout as sleep } from "node:timers/promises";
import type { Fleet } from "@/lib/fleet/fleet";

const LOOK_MS = 200;
/** Silence changes no object, so it is looked for even while nothing happens. */
const LONGEST_REST_MS = 5000;

/** Watches the hub, and looks at it after each change, until `look` has a result. Once `isOverdue`, it should. */
export async function follow<T>(
  fleet: Fleet,
  timeoutMs: number,
  look: (isOverdue: boolean) => T | undefined,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  const watching = new AbortController();
  let dueAt = 0;
  try {
    await fleet.start(watching.signal);
    fleet.onChange(() => (dueAt = 0));
    for (; ; await sleep(LOOK_MS)) {
      if (Date.now() < Math.min(dueAt, deadline)) continue;
      dueAt = Date.now() + LONGEST_REST_MS;
      const result = look(Date.now() >= deadline);
      if (result !== undefined) return result;
    }
  } finally {
    watching.abort();
  }
}
