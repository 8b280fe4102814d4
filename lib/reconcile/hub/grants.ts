import { termsOfGrant } from "@/lib/engine/grants";
import { GRANT_INDEX, indexEntryOf } from "@/lib/kube/admission-grants";
import { addFinalizers, createOnce, removeFinalizers } from "@/lib/kube/cached-writes";
import { Informer } from "@/lib/kube/informer";
import { configMaps } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { FINALIZER } from "@/lib/model/labels";
import type { Grant } from "@/lib/model/resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/** Copies the Grants to where admission reads them, and keeps a deleted one until its Subscriptions have gone. */
export function startGrantController(runtime: Runtime): void {
  const { fleet, signal } = runtime;
  const { grants, subscriptions } = fleet.state;
  const index = new Informer(fleet.hub, configMaps, GRANT_INDEX);

  async function publish(): Promise<void> {
    // A team may write only once its Grant can no longer vanish from under what it writes.
    const inForce = grants
      .all()
      .filter(({ metadata }) => metadata.finalizers?.includes(FINALIZER))
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(termsOfGrant);
    const data = Object.fromEntries(inForce.map((terms) => [terms.team, indexEntryOf(terms)]));
    const { apiVersion, kind } = configMaps;
    const stored = await createOnce(index, { apiVersion, kind, metadata: GRANT_INDEX, data });
    if (!sameJson(stored.data ?? {}, data))
      index.observe(await fleet.hub.replace(configMaps, { ...stored, data }));
  }

  async function isInUse({ metadata: { namespace = "" } }: Grant): Promise<boolean> {
    const has = (): boolean =>
      subscriptions.all().some(({ metadata }) => metadata.namespace === namespace);
    return has() || subscriptions.catchUpIn(namespace).then(has);
  }

  async function hold(grant: Grant): Promise<void> {
    const { finalizers = [], deletionTimestamp } = grant.metadata;
    if (!deletionTimestamp) await addFinalizers(grants, grant, FINALIZER);
    else if (finalizers.includes(FINALIZER) && !(await isInUse(grant)))
      await removeFinalizers(grants, grant, FINALIZER);
  }

  async function reconcile(): Promise<void> {
    if (!fleet.fresh) return;
    await publish();
    await Promise.all(grants.all().map(hold));
  }

  const queue = queueFor(runtime, "grants", reconcile, { concurrency: 1 });
  const wake = (): void => queue.add("all");
  grants.onChange(wake);
  index.onChange(wake);
  subscriptions.onChange((now) => {
    if (!now && grants.all().some(({ metadata }) => metadata.deletionTimestamp)) wake();
  });
  void index.start(signal).then(() => whenFresh(runtime, wake));
}
