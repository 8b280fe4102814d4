import type { Session } from "@/lib/contract/session";
import { waitingRevisions } from "@/lib/engine/overrides/inbox";
import { ANNOTATION } from "@/lib/model/labels";
import type { Context } from "./context";
import { staleKinds } from "./hub-view";

export function getSession({ fleet, caller }: Context): Session {
  const stale = staleKinds(fleet);
  return {
    user: caller.name,
    hub: fleet.hub.server,
    simulated: fleet.state.clusters
      .all()
      .some(({ metadata }) => metadata.annotations?.[ANNOTATION.simulated]),
    stale: stale.map(({ kind, message, since }) => ({ kind, message, since })),
    waiting: stale.length === 0 ? waitingRevisions(fleet.state).length : undefined,
  };
}
