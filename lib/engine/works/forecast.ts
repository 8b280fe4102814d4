import { uniqueBy } from "@/lib/model/collections";
import { describe, feedKey, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { byText, keyOf, type KubeObject } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { ManifestWork } from "@/lib/model/resources";
import { scopeOf } from "@/lib/model/scope";
import type { InputObject } from "@/lib/model/source";
import { manifestsOf } from "@/lib/model/work";
import { stageOf } from "../delivery/lifecycle";
import { claimantsOf, claimOf, conflictOver } from "../diff/claimants";
import { chartWarnings } from "../helm/listing";
import type { HubWrite } from "../intent/writes";
import { type Cluster, clusterOf } from "../placement/cluster";
import type { Problem } from "../problem";
import { diffResumed, diffWork, WORK_ACTIONS, type WorkDiff } from "./diff";
import { clusterFor, noCluster } from "./standing";

/** What a change does to one ManifestWork's cluster. */
export interface WorkForecast {
  /** As it will be stored; or as it was, if it is deleted. */
  work: ManifestWork;
  input?: InputObject;
  cluster?: Cluster;
  change: "Removed" | "Held" | "Added" | "Changed" | "Unchanged";
  /** Deletions first, then in the order of delivery. */
  objects: WorkDiff[];
  problems: Problem[];
  warnings: Problem[];
}

/** `settled` is the hub once all the writes, and what follows from them, are through. */
export function forecastWorks(
  hub: HubState,
  settled: HubState,
  writes: HubWrite[],
): WorkForecast[] {
  const written = writes
    .filter(({ table, action }) => table === "works" && action !== "Absent")
    .map(({ subject, input }) => ({ key: keyOf(subject), input }));
  const resumed = writes
    .filter(
      ({ table, before, after }) =>
        table === "clusters" && after && isPaused(before) && !isPaused(after),
    )
    .flatMap(({ subject }) => hub.works.by("namespace", subject.namespace ?? ""))
    .map(({ metadata }) => ({ key: keyOf(metadata), input: undefined }));
  return uniqueBy([...written, ...resumed], ({ key }) => key)
    .sort(byText(({ key }) => key))
    .map(({ key, input }) => ({ ...forecastWork(hub, settled, key), input }));
}

function pauseOver(state: HubState, work: ManifestWork | undefined): KubeObject | undefined {
  return work && [work, clusterFor(state, work)].find(isPaused);
}

function forecastWork(hub: HubState, settled: HubState, key: string): WorkForecast {
  const [before, drafted] = [hub.works.get(key), settled.works.get(key)];
  const work = (drafted ?? before) as ManifestWork;
  const stored = clusterFor(settled, work) ?? clusterFor(hub, work);
  if (!stored) {
    const problems = drafted ? [noCluster(work)] : [];
    return { work, change: "Held", objects: [], problems, warnings: [] };
  }
  const cluster = clusterOf(stored);
  const scene = { hub, settled, cluster: cluster.key };
  const pause = pauseOver(settled, work);
  const edits = diffWork(scene, before, drafted);
  const backlog = before && pauseOver(hub, before) && !pause ? diffResumed(scene, before) : [];
  const objects = uniqueBy([...edits, ...backlog], ({ feed }) => feedKey(feed)).sort(
    (a, b) =>
      WORK_ACTIONS.indexOf(a.action) - WORK_ACTIONS.indexOf(b.action) ||
      stageOf(a.feed.kind) - stageOf(b.feed.kind),
  );
  const stays = drafted && !drafted.metadata.deletionTimestamp;
  const writes = objects.some(({ action }) => action !== "Skip");
  return {
    work,
    cluster,
    change: !stays ? "Removed" : !before ? "Added" : writes ? "Changed" : "Unchanged",
    objects,
    problems: stays ? problemsOf(settled, work, cluster) : [],
    warnings: [
      ...(writes ? delaysOf(cluster, pause) : []),
      ...(stays ? missingNamespaces(settled, work, cluster) : []),
      ...chartWarnings(settled, [{ cluster, objects: objects.filter(isWrite) }]),
    ],
  };
}

function isWrite({ action }: WorkDiff): boolean {
  return action === "Create" || action === "Update";
}

function problemsOf(settled: HubState, work: ManifestWork, cluster: Cluster): Problem[] {
  return manifestsOf(work).flatMap((object): Problem[] => {
    const feed = feedOf(object);
    if (!feed.namespace && scopeOf(feed.apiVersion, feed.kind) === "Namespaced") {
      const message = `${describe(feed)} needs a namespace, and has none.`;
      return [{ code: "InvalidWork", feed: feedKey(feed), message }];
    }
    return conflictOver(settled, cluster.key, claimOf(work, object));
  });
}

function delaysOf(cluster: Cluster, pause: KubeObject | undefined): Problem[] {
  if (pause) {
    const message = `${describe(feedOf(pause))} is paused, so this waits until it is resumed.`;
    return [{ code: "Paused", message }];
  }
  const message = `${cluster.name} is not ready, and catches up when it is.`;
  return cluster.health === "Ready" ? [] : [{ code: "NotChecked", message }];
}

function missingNamespaces(settled: HubState, work: ManifestWork, cluster: Cluster): Problem[] {
  const present = settled.inventories.get(cluster.key)?.spec.namespaces;
  const needed = new Set(manifestsOf(work).flatMap(({ metadata }) => metadata.namespace ?? []));
  const isComing = (name: string): boolean =>
    claimantsOf(settled, cluster.key, { apiVersion: "v1", kind: "Namespace", name }).length > 0;
  return [...needed]
    .filter((name) => present && !present.includes(name) && !isComing(name))
    .map((name) => ({
      code: "MissingNamespace",
      message: `The namespace ${name} does not exist on ${cluster.name}, so objects in it will be refused. Add the Namespace as a manifest.`,
    }));
}
