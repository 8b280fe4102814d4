import { withCondition } from "@/lib/engine/conditions";
import type { Fleet, StaleKind } from "@/lib/fleet/fleet";
import { draftOf, type HubState } from "@/lib/model/hub-state";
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
 * For pages. While the hub cannot be read they show what was last seen, but with every cluster's
 * health unknown, and so that of everything on it.
 */
export function visibleState(fleet: Fleet): HubState {
  const stale = staleKinds(fleet);
  const unread = stale.find(({ loaded }) => !loaded);
  if (unread) throw unavailable(unread);
  const [first] = stale;
  if (!first) return fleet.state;

  const draft = draftOf(fleet.state);
  const message = `${first.kind} objects cannot be read from the hub.`;
  const unknown = { type: "Ready", status: "Unknown", reason: "HubUnreadable", message } as const;
  const conditions = withCondition([], unknown, Date.parse(first.since));
  for (const cluster of fleet.state.clusters.all())
    draft.clusters.put({ ...cluster, status: { ...cluster.status, conditions } });
  for (const subscription of fleet.state.subscriptions.all()) {
    if (subscription.status?.health === "Failed") continue;
    draft.subscriptions.put({
      ...subscription,
      status: { ...subscription.status, health: "Unknown", conditions },
    });
  }
  return draft;
}
