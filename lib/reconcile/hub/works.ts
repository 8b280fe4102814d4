import {
  asksToPrune,
  DELETING,
  hasCondition,
  PRUNING,
  withFinding,
} from "@/lib/engine/works/deletion";
import { answerFor } from "@/lib/engine/works/moves";
import type { Finding } from "@/lib/engine/works/status";
import type { Fleet } from "@/lib/fleet/fleet";
import { addFinalizers, putStatus, removeFinalizers } from "@/lib/kube/cached-writes";
import { customResourceDefinitions, namespaces } from "@/lib/model/core-resources";
import { crdName } from "@/lib/model/crd";
import { WORK_FINALIZER } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { managedClusters, type ManifestWork, manifestWorks } from "@/lib/model/resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";
import { Transits } from "./transits";

/** Keeps each ManifestWork's finalizer, which a Pull agent may not write, and orders its removal. */
export function startWorkController(runtime: Runtime): void {
  const { works, clusters } = runtime.fleet.state;
  const queue = queueFor(runtime, "works", (key) => reconcile(runtime.fleet, transits, key), {
    concurrency: 16,
  });
  const transits: Transits = new Transits(runtime.fleet.state, (key) => queue.add(key));
  const enqueue = ({ metadata }: ManifestWork): void => queue.add(keyOf(metadata));
  works.onChange((now) => now && enqueue(now));
  clusters.onChange((now, before) => {
    if (!now) works.by("namespace", before?.metadata.namespace ?? "").forEach(enqueue);
  });
  whenFresh(runtime, () => works.all().forEach(enqueue));
}

async function reconcile(fleet: Fleet, transits: Transits, key: string): Promise<void> {
  const { works, clusters } = fleet.state;
  const work = works.get(key);
  if (!work || !fleet.fresh) return;
  const { finalizers = [], deletionTimestamp, namespace = "" } = work.metadata;
  const isHeld = finalizers.includes(WORK_FINALIZER);
  await addFinalizers(works, work, WORK_FINALIZER);
  if (!deletionTimestamp && asksToPrune(work)) return order(fleet, transits, work, PRUNING);
  if (!deletionTimestamp || !isHeld) return;

  const isOrdered = hasCondition(work, "Deleting");
  if (hasCondition(work, "Removed")) return release(fleet, work);
  if (isOrdered && clusters.by("namespace", namespace).length > 0) return;
  if (await isSweptAway(fleet, namespace)) return release(fleet, work);
  if (!isOrdered) await order(fleet, transits, work, DELETING);
}

/** Holds the answer back, and says why, while a Subscription may be about to take over what the work lets go of. */
async function order(
  { state }: Fleet,
  transits: Transits,
  work: ManifestWork,
  answer: Finding,
): Promise<void> {
  await Promise.all([state.subscriptions.catchUp(), state.manifests.catchUp()]);
  const { feeds, said } = answerFor(state, work, answer);
  transits.wait(keyOf(work.metadata), feeds);
  await putStatus(state.works, work, withFinding(work, said, Date.now()));
}

/**
 * A work that goes with its cluster, its namespace or its whole kind was not itself deleted by
 * anyone, so its objects stay. The hub is asked, since the caches of two kinds are not in step.
 */
async function isSweptAway({ hub }: Fleet, namespace: string): Promise<boolean> {
  const [clusters, ...holders] = await Promise.all([
    hub.list(managedClusters, { namespace, metadataOnly: true }),
    hub.get(namespaces, { name: namespace }),
    hub.get(customResourceDefinitions, { name: crdName(manifestWorks) }),
  ]);
  return clusters.items.length === 0 || holders.some((each) => each?.metadata.deletionTimestamp);
}

function release({ state }: Fleet, work: ManifestWork): Promise<void> {
  return removeFinalizers(state.works, work, WORK_FINALIZER);
}
