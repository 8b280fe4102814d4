import { withCondition } from "@/lib/engine/conditions";
import { SILENT, silentAt } from "@/lib/engine/heartbeats";
import { clusterOf } from "@/lib/engine/placement/cluster";
import type { Fleet, StaleKind } from "@/lib/fleet/fleet";
import { readPart } from "@/lib/model/description";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import type { Condition } from "@/lib/model/kinds/fields";
import { keyOf } from "@/lib/model/object";
import type { ManagedCluster, Subscription } from "@/lib/model/resources";
import { refusal } from "./failures";

/** Not every user may read Secrets. Whatever needs one says so itself. */
export function staleKinds(fleet: Fleet): StaleKind[] {
  return fleet.stale.filter(({ table, status }) => !(table === "secrets" && status === 403));
}

function unavailable({ kind, message, status }: StaleKind): Error {
  const hint = status === 404 ? " Has berth install been run on this hub?" : "";
  return refusal("Unavailable", `${kind} objects cannot be read from the hub: ${message}.${hint}`);
}

/** For plans and decisions, which must not rest on what may be out of date. */
export function currentState(fleet: Fleet): HubState {
  const [stale] = staleKinds(fleet);
  if (stale) throw unavailable(stale);
  return fleet.state;
}

/**
 * For pages. They show what was last seen, but never a health that may be out of date: not while the
 * hub cannot be read, and not of a cluster that has fallen silent with no controller there to say so.
 */
export function visibleState(fleet: Fleet): HubState {
  const { state } = fleet;
  const stale = staleKinds(fleet);
  const unread = stale.find(({ loaded }) => !loaded);
  if (unread) throw unavailable(unread);
  const [first] = stale;
  if (first) {
    const why = {
      ...SILENT,
      reason: "HubUnreadable",
      message: `${first.kind} objects cannot be read from the hub.`,
    };
    return withUnknown(
      state,
      state.clusters.all(),
      state.subscriptions.all(),
      withCondition([], why, Date.parse(first.since)),
    );
  }

  const now = Date.now();
  const silent = state.clusters
    .all()
    .filter(
      (cluster) =>
        clusterOf(cluster).health === "Ready" &&
        cluster.status?.lastObservedTime &&
        silentAt(cluster) < now,
    );
  if (silent.length === 0) return state;
  const parts = silent.flatMap(({ metadata }) => state.descriptions.by("cluster", keyOf(metadata)));
  const tenants = parts.flatMap(
    (description) => state.subscriptions.get(readPart(description)?.subscription ?? "") ?? [],
  );
  return withUnknown(
    state,
    silent,
    tenants,
    withCondition([], SILENT, silentAt(silent[0] as ManagedCluster)),
  );
}

function withUnknown(
  state: HubState,
  clusters: ManagedCluster[],
  subscriptions: Subscription[],
  conditions: Condition[],
): HubState {
  const draft = draftOf(state);
  for (const cluster of clusters)
    draft.clusters.put({ ...cluster, status: { ...cluster.status, conditions } });
  for (const subscription of subscriptions.filter(({ status }) => status?.health !== "Failed")) {
    draft.subscriptions.put({
      ...subscription,
      status: { ...subscription.status, health: "Unknown", conditions },
    });
  }
  return draft;
}
