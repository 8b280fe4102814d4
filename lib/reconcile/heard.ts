import type { AgentView } from "@/lib/fleet/fleet";
import { keyOf } from "@/lib/model/object";
import { whenFresh } from "./runtime";

/**
 * Notes when this process last saw a heartbeat of each cluster arrive. The time inside a heartbeat is
 * on another machine's clock, and beats that were missed while the hub was away say nothing.
 */
export function listenForBeats(fleet: AgentView): (cluster: string) => number {
  const heard = new Map<string, number>();
  let listeningSince = Date.now();
  fleet.state.clusters.onChange((now, before) => {
    if (!now) heard.delete(keyOf(before?.metadata ?? { name: "" }));
    else if (now.status?.lastObservedTime !== before?.status?.lastObservedTime)
      heard.set(keyOf(now.metadata), Date.now());
  });
  whenFresh({ fleet }, () => (listeningSince = Date.now()));
  return (cluster) => Math.max(heard.get(cluster) ?? 0, listeningSince);
}
