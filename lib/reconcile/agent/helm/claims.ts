import { identifierOf } from "@/lib/engine/works/options";
import type { AgentCaches } from "@/lib/fleet/fleet";
import type { Feed } from "@/lib/model/feed";
import { parseKey } from "@/lib/model/object";
import { confirmRemoval } from "../clearance";
import { amongRivals } from "../rivals";

/** What the hub wants on a cluster. An inventory lists none of it while its work is paused, or has yet to run. */
export interface Claims {
  /** Asks the hub for the latest, which a watch may not have brought yet. */
  catchUp(): Promise<unknown>;
  include(feed: Feed): boolean;
}

export function claimsOn(state: AgentCaches, cluster: string, hubHash: string): Claims {
  // No work has this name, so the feeds of the chart's own Subscription count too.
  const { rivalsFor } = amongRivals(state, { cluster, hubHash, name: "" });
  return {
    catchUp: () => confirmRemoval(state, parseKey(cluster).namespace ?? "", []),
    include: (feed) => rivalsFor(feed, identifierOf(feed)).length > 0,
  };
}
