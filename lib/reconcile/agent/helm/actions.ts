import { liveCountOf } from "@/lib/engine/delivery/autoscaling";
import { objectsIn, rewriteManifest } from "@/lib/engine/helm/manifest";
import { isInstalledBy, lastGood, REVISION_LABEL } from "@/lib/engine/helm/next-step";
import type { WantedRelease } from "@/lib/engine/helm/wanted";
import type { Action, Deployment, Helm, ReleaseAt } from "@/lib/kube/helm/helm";
import type { Amend } from "@/lib/kube/helm/post-renderer";
import { impersonating } from "@/lib/kube/identity";
import { until } from "@/lib/kube/until";
import { pinnedSource } from "@/lib/model/chart";
import { customResourceDefinitions } from "@/lib/model/core-resources";
import { messageOf } from "@/lib/model/errors";
import { type AnyObject, dig } from "@/lib/model/object";
import { itemsOf, withReplicas } from "@/lib/model/workload";
import { confine, confineRemoval, requireGranted } from "./confinement";
import { giveBack } from "./giving-back";
import type { Recorded } from "./records";
import {
  deleteStrays,
  findLive,
  identityOf,
  markKept,
  type Predecessors,
  strike,
  strikeKept,
  type Subject,
  takeOver,
  without,
} from "./safeguards";

const CRD_PATIENCE_MS = 60_000;

/** One run's worth of work on a release. */
export interface Task extends Subject {
  helm: Helm;
  options: WantedRelease["options"];
  /** The Subscription's other releases that outlast this run. */
  siblings: ReleaseAt[];
  signal: AbortSignal;
}

export interface Order {
  wanted: WantedRelease;
  before: Recorded;
  hub: string;
  holder: string;
  predecessors: Predecessors;
  /** The objects of the present manifest whose replicas an autoscaler decides. */
  autoscaled: AnyObject[];
}

interface Run extends Deployment {
  /** Filled while helm runs: the objects that were taken over for it. */
  taken: AnyObject[];
}

function actionOf({ at, options, member, signal }: Task): Action {
  const { connection } = member.client;
  const cluster = options.user ? impersonating(connection, options.user) : connection;
  return { ...at, ...options, cluster, signal };
}

/** Helm loses track of what a failed revision made or spared. Lets go of those of `earlier` that the last manifest lacks. */
async function dropStrays(task: Task, earlier: AnyObject[]): Promise<void> {
  const { last } = await task.records.readAfresh();
  if (!last) return;
  const strays = without(earlier, last.objects);
  await giveBack(task, strays);
  await deleteStrays(task, strays);
}

export async function uninstall(task: Task): Promise<void> {
  const objects = await task.records.inEffect();
  await giveBack(task, objects);
  await dropStrays(task, objects);
  await strikeKept(task);
  if (task.options.user) await confineRemoval(task, task.options.user);
  await task.helm.uninstall(actionOf(task));
}

/* Helm's own --rollback-on-failure would delete claims, so `atomic` and `upgradeAtomic` are carried out here. */

export async function install(task: Task, order: Order, replace: boolean): Promise<void> {
  const { atomic, createNamespace = true } = order.wanted.chart.spec;
  const isConfined = await confine(task, order.wanted, createNamespace);
  const deployment = await deploymentOf(task, order, atomic);
  const skipCRDs = await settleCrds(task, order, deployment.archive, true);
  const earlier = await task.records.inEffect();
  try {
    await task.helm.install(deployment, {
      createNamespace: createNamespace && !isConfined,
      replace,
      skipCRDs,
    });
  } catch (error) {
    const now = await task.records.readAfresh();
    await giveBackUnrecorded(task, deployment);
    await task.records.dropOld();
    if (!atomic || !hasFailedAnew(order.before, now) || task.signal.aborted) throw error;
    await uninstall(task);
    throw new Error(`${messageOf(error)}\nIt was uninstalled, since atomic is set.`, {
      cause: error,
    });
  }
  await dropStrays(task, earlier);
  await task.records.dropOld();
}

export async function upgrade(task: Task, order: Order): Promise<void> {
  const { upgradeAtomic, force } = order.wanted.chart.spec;
  await confine(task, order.wanted, false);
  const deployment = await deploymentOf(task, order, upgradeAtomic);
  await settleCrds(task, order, deployment.archive, false);
  await markKept(task);
  const earlier = await task.records.inEffect();
  try {
    await task.helm.upgrade(deployment, { force });
  } catch (error) {
    const now = await task.records.readAfresh();
    await giveBackUnrecorded(task, deployment);
    const good = upgradeAtomic && hasFailedAnew(order.before, now) && lastGood(now);
    if (!good || task.signal.aborted) throw error;
    const outcome = await rollBack(task, order, good.number).then(
      () => `It was rolled back to revision ${good.number}.`,
      (second: unknown) => `The rollback failed too: ${messageOf(second)}`,
    );
    throw new Error(`${messageOf(error)}\n${outcome}`, { cause: error });
  }
  await dropStrays(task, earlier);
}

async function rollBack(task: Task, { autoscaled }: Order, revision: number): Promise<void> {
  const { records, helm } = task;
  const added = without(await records.inEffect(), await records.objectsOf(revision));
  await strike(task, await giveBack(task, added));
  await markKept(task);
  // A rollback runs no post-renderer, and applies the manifest as it is stored.
  const counts = await liveCounts(task, autoscaled);
  if (counts.size > 0)
    await records.edit(revision, (stored) => ({
      ...stored,
      manifest: withCounts(stored.manifest ?? "", counts),
    }));
  await helm.rollback(actionOf(task), revision);
}

/** Helm can still refuse a manifest after its objects were taken over, and then no revision lists them. */
async function giveBackUnrecorded(task: Task, { taken }: Run): Promise<void> {
  if (taken.length > 0) await giveBack(task, without(taken, await task.records.inEffect()));
}

/** A chart that does not render makes no revision, and leaves nothing to undo. */
function hasFailedAnew(before: Recorded, now: Recorded): boolean {
  const last = now.revisions.at(-1);
  return last?.status === "failed" && last.number !== before.revisions.at(-1)?.number;
}

/** `isAtomic`: only a run that waits can tell that the objects never became ready. */
async function deploymentOf(task: Task, order: Order, isAtomic = false): Promise<Run> {
  const { wanted, before, hub, holder } = order;
  const { chart, secrets, inputs } = wanted;
  const last = before.revisions.at(-1);
  const isOwn = !last || last.status === "uninstalled" || isInstalledBy(hub, before);
  const taken: AnyObject[] = [];
  return {
    ...actionOf(task),
    taken,
    wait: isAtomic || chart.spec.wait,
    waitForJob: chart.spec.waitForJob,
    archive: await task.helm.repositories.archive(pinnedSource(chart), secrets.login),
    values: [secrets.values ?? {}, chart.values ?? {}],
    labels: {
      ...(isOwn && { [REVISION_LABEL.installedBy]: hub }),
      [REVISION_LABEL.inputs]: inputs,
      [REVISION_LABEL.revision]: String((last?.number ?? 0) + 1),
      [REVISION_LABEL.holder]: holder,
      [REVISION_LABEL.secretValues]: String(secrets.values !== undefined),
    },
    amend: amendFor(task, order, taken),
  };
}

function amendFor(
  task: Task,
  { wanted, predecessors, autoscaled }: Order,
  taken: AnyObject[],
): Amend | undefined {
  const replaces = predecessors.releases.length + predecessors.feeds.length > 0;
  if (!replaces && autoscaled.length === 0 && !wanted.options.user) return undefined;
  return async (manifest) => {
    requireGranted(wanted.chart, objectsIn(manifest));
    if (replaces) taken.push(...(await takeOver(task, objectsIn(manifest), predecessors)));
    return withCounts(manifest, await liveCounts(task, autoscaled)) || "---\n";
  };
}

/** By the identity that each object has in its manifest. */
type Counts = Map<string, number | undefined>;

async function liveCounts(task: Task, objects: AnyObject[]): Promise<Counts> {
  const found = await findLive(task, objects);
  return new Map(found.map(({ object, live }) => [identityOf(object), liveCountOf(live)]));
}

/** Leaving a count out would reset it to 1 if Helm is still its only manager. */
function withCounts(manifest: string, counts: Counts): string {
  return rewriteManifest(manifest, (object) => {
    const count = counts.get(identityOf(object));
    return count === undefined ? object : withReplicas(object, count);
  });
}

/**
 * Writes the chart's CRDs where Helm's way does not fit: it writes them on an install only, and then
 * over any that exist. Resolves to whether Helm must skip them.
 */
async function settleCrds(
  task: Task,
  { wanted }: Order,
  archive: Buffer,
  isInstall: boolean,
): Promise<boolean> {
  const { skipCRDs, replaceCRDs } = wanted.chart.spec;
  if (skipCRDs || !(isInstall || replaceCRDs)) return true;
  const { client } = task.member;
  const crds = objectsIn(await task.helm.crds(archive)).filter(
    ({ kind }) => kind === customResourceDefinitions.kind,
  );
  requireGranted(wanted.chart, crds);
  const present = (await findLive(task, crds)).map(({ object }) => identityOf(object));
  if (isInstall && present.length === 0) return false;

  const due = crds.filter((crd) => replaceCRDs || !present.includes(identityOf(crd)));
  for (const crd of due) await client.apply(customResourceDefinitions, crd);
  const waiting = { patienceMs: CRD_PATIENCE_MS, signal: task.signal };
  await until("the chart's CRDs to be served", waiting, async () =>
    (await findLive(task, due)).every(({ live }) =>
      itemsOf(dig(live, "status", "conditions")).some(
        ({ type, status }) => type === "Established" && status === "True",
      ),
    ),
  );
  return true;
}
