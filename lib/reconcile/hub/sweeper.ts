import { isUnusedSecret, isUnusedSnapshot } from "@/lib/engine/retention";
import { remove } from "@/lib/kube/cached-writes";
import type { Informer } from "@/lib/kube/informer";
import type { KubeObject } from "@/lib/model/object";
import { queueFor, type Runtime } from "../runtime";

/**
 * Deletes snapshots and sealed Secrets that nothing refers to. A writer stores these just before
 * their first reference, so one goes only if two sweeps in a row find it unused and unchanged.
 */
export function startSweeper(runtime: Runtime): void {
  const { fleet, settings } = runtime;
  const { state } = fleet;
  const sweepSnapshots = sweeperOf(
    state.snapshots,
    (snapshot) => fleet.fresh && isUnusedSnapshot(state, snapshot),
  );
  const sweepSecrets = sweeperOf(
    state.secrets,
    (secret) => fleet.fresh && isUnusedSecret(state, secret),
  );
  const sweep = async (): Promise<{ afterMs: number }> => {
    // A failure waits for the next sweep too: a quick retry would count as a second sighting.
    await sweepSnapshots()
      .then(sweepSecrets)
      .catch((error: unknown) => runtime.log.debug({ err: error }, "A sweep failed."));
    return { afterMs: settings.sweepMs };
  };
  queueFor(runtime, "sweeper", sweep, { concurrency: 1 }).add("all");
}

function sweeperOf<T extends KubeObject, Name extends string>(
  cache: Informer<T, Name>,
  isUnused: (object: T) => boolean,
): () => Promise<void> {
  let sighted = new Set<T>();
  return async () => {
    const earlier = sighted;
    sighted = new Set(cache.all().filter(isUnused));
    for (const object of sighted)
      if (earlier.has(object) && isUnused(object)) await remove(cache, object);
  };
}
