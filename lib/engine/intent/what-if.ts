import { describe, type Feed, feedKey } from "@/lib/model/feed";
import { draftOf, type DraftState, type HubState } from "@/lib/model/hub-state";
import { LABEL } from "@/lib/model/labels";
import { type AnyObject, keyOf } from "@/lib/model/object";
import type { ManagedCluster, Subscription } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import type { Supposition } from "@/lib/model/supposition";
import { isDivisible, withReplicas } from "@/lib/model/workload";
import { labelsOf } from "../placement/cluster";
import { askingForRebalance } from "../placement/rebalance";
import { goesByRoom, shortOfRoom } from "../placement/turns";
import { concernedWith, inOrder, usersOf } from "./affected";
import { FUTURE } from "./draft";
import { type Forecast, forecast } from "./forecast";
import { afterScalingDown } from "./freed-room";

/** A supposition that names something that is not there. */
export class SuppositionError extends Error {
  override readonly name = "SuppositionError";
}

interface Touched {
  clusters: ManagedCluster[];
  feeds: Feed[];
}

/** What would follow from some suppositions, over and above whatever is under way already. */
export function whatIf(
  state: HubState,
  suppositions: Supposition[],
): { before: Forecast; after: Forecast } {
  const touched = suppose(draftOf(state), suppositions);
  const rebalances = suppositions.some(({ type }) => type === "rebalance");
  const affectedIn = (hub: HubState): Subscription[] => {
    const some = inOrder([...concernedWith(hub, touched.clusters), ...usersOf(hub, touched.feeds)]);
    return rebalances && touched.clusters.length + touched.feeds.length === 0
      ? hub.subscriptions.all().filter(goesByRoom)
      : some;
  };

  const before = forecast(state, affectedIn(state));
  const draft = draftOf(before.settled);
  suppose(draft, suppositions);
  for (const subscription of rebalances ? affectedIn(draft).filter(goesByRoom) : []) {
    draft.subscriptions.put(askingForRebalance(subscription, subscription));
  }
  const first = forecast(draft, affectedIn(draft));

  // Room that these give up goes to those who are waiting for some.
  const planned = new Set(first.subscriptions.map(({ plan }) => plan.key));
  const waiting = shortOfRoom(state).filter(({ metadata }) => !planned.has(keyOf(metadata)));
  if (waiting.length === 0) return { before, after: first };
  const second = forecast(afterScalingDown(first), waiting);
  const subscriptions = [
    ...before.subscriptions,
    ...forecast(before.settled, waiting).subscriptions,
  ];
  return {
    before: { ...before, subscriptions },
    after: {
      ...second,
      state: first.state,
      subscriptions: [...first.subscriptions, ...second.subscriptions],
    },
  };
}

function suppose(draft: DraftState, suppositions: Supposition[]): Touched {
  const touched: Touched = { clusters: [], feeds: [] };
  for (const each of suppositions) {
    if (each.type === "scale") touched.feeds.push(scale(draft, each.feed, each.replicas));
    else if (each.type === "add") touched.clusters.push(add(draft, each.like, each.name));
    else if (each.type !== "rebalance")
      touched.clusters.push(
        ...pick(draft, each.clusters).flatMap((cluster) => change(draft, cluster, each)),
      );
  }
  return touched;
}

/** `which` is a name, `namespace/name`, or a label as `key=value`. */
function pick(state: HubState, which: string): ManagedCluster[] {
  const [key = "", value] = which.split("=");
  const picked = state.clusters
    .all()
    .filter((cluster) =>
      value === undefined
        ? [cluster.metadata.name, keyOf(cluster.metadata)].includes(key)
        : labelOf(labelsOf(cluster), key) === value,
    );
  if (picked.length === 0)
    throw new SuppositionError(
      `No cluster ${value === undefined ? "is named" : "has the label"} ${which}.`,
    );
  return picked;
}

/** Returns the cluster before and after. */
function change(
  draft: DraftState,
  cluster: ManagedCluster,
  how: Supposition & { type: "remove" | "taint" | "label" },
): ManagedCluster[] {
  const { metadata, spec } = cluster;
  if (how.type === "remove") {
    draft.clusters.drop(keyOf(metadata));
    return [cluster];
  }
  const labels = new Map(Object.entries(metadata.labels ?? {}));
  if (how.type === "label" && how.value === undefined) labels.delete(how.key);
  else if (how.type === "label") labels.set(how.key, how.value ?? "");
  const taints = how.type === "taint" ? [...(spec.taints ?? []), how.taint] : spec.taints;
  const changed = {
    ...cluster,
    metadata: { ...metadata, labels: Object.fromEntries(labels) },
    spec: { ...spec, taints },
  };
  draft.clusters.put(changed);
  return [cluster, changed];
}

/** The twin has the same labels, taints and nodes, and nothing running. */
function add(draft: DraftState, like: string, name: string): ManagedCluster {
  const [model] = pick(draft, like) as [ManagedCluster];
  if (draft.clusters.all().some(({ metadata }) => metadata.name === name))
    throw new SuppositionError(`There is a cluster named ${name} already.`);
  const {
    [LABEL.clusterId]: id,
    [LABEL.clusterName]: oldName,
    ...labels
  } = model.metadata.labels ?? {};
  const metadata = { namespace: name, name, labels };
  const conditions = [
    {
      type: "Ready",
      status: "True",
      reason: "Supposed",
      message: "",
      lastTransitionTime: "",
    } as const,
  ];
  const twin = {
    ...model,
    metadata,
    spec: { ...model.spec, clusterId: "supposed" },
    status: { ...model.status, conditions },
  };
  draft.clusters.put(twin);

  const inventory = draft.inventories.get(keyOf(model.metadata));
  const nodes =
    inventory?.spec.nodes.map((node) => ({ ...node, requested: {}, apart: undefined })) ?? [];
  if (inventory) draft.inventories.put({ ...inventory, metadata, spec: { nodes, requested: {} } });
  return twin;
}

function scale(draft: DraftState, feed: Feed, replicas: number): Feed {
  const [manifest] = draft.manifests.by("feed", feedKey(feed));
  if (!manifest || !isDivisible(feed))
    throw new SuppositionError(
      `${describe(feed)} is not a stored Deployment, StatefulSet or ReplicaSet.`,
    );
  const template = withReplicas(manifest.template as AnyObject, replicas);
  draft.manifests.put({
    ...manifest,
    metadata: { ...manifest.metadata, resourceVersion: `${FUTURE}` },
    template,
  });
  return feed;
}
