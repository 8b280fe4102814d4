import pLimit from "p-limit";
import { expiredHistories, isUnusedSecret, isUnusedSnapshot } from "@/lib/engine/retention";
import type { Caches } from "@/lib/fleet/fleet";
import { remove } from "@/lib/kube/cached-writes";
import type { Informer } from "@/lib/kube/informer";
import type { KubeObject } from "@/lib/model/object";
import type { OverrideRevision } from "@/lib/model/resources";
import { queueFor, type Runtime } from "../runtime";

const PARALLEL_DELETIONS = 8;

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
    const histories = await Promise.allSettled([
      fleet.fresh && removeRevisions(state, expiredHistories(state)),
    ]);
    for (const outcome of [...histories, ...(await sweepSnapshots()), ...(await sweepSecrets())])
      if (outcome.status === "rejected")
        runtime.log.debug({ err: outcome.reason }, "A sweep failed.");
    return { afterMs: settings.sweepMs };
  };
  queueFor(runtime, "sweeper", sweep, { concurrency: 1 }).add("all");
}

function sweeperOf<T extends KubeObject, Name extends string>(
  cache: Informer<T, Name>,
  isUnused: (object: T) => boolean,
): () => Promise<PromiseSettledResult<void>[]> {
  const limit = pLimit(PARALLEL_DELETIONS);
  let sighted = new Set<T>();
  return () => {
    const earlier = sighted;
    sighted = new Set(cache.all().filter(isUnused));
    const removeIfUnused = async (object: T): Promise<void> => {
      if (isUnused(object)) await remove(cache, object);
    };
    const twice = [...sighted].filter((object) => earlier.has(object));
    return Promise.allSettled(twice.map((object) => limit(removeIfUnused, object)));
  };
}

/** Decisions go with their revision: an override that is created again could bring its name back. */
export async function removeRevisions(state: Caches, revisions: OverrideRevision[]): Promise<void> {
  for (const revision of revisions) {
    await remove(state.overrideRevisions, revision);
    for (const decision of state.approvals.by("revision", revision.metadata.name))
      await remove(state.approvals, decision);
  }
}
