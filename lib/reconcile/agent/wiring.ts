import type { AgentView } from "@/lib/fleet/fleet";
import { readPart } from "@/lib/model/description";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { whenFresh } from "../runtime";
import type { Agent } from "./agent";

/**
 * Tells running agents what has changed on the hub, in Push and Pull mode alike. `agents` goes by
 * the cluster's `namespace/name`. One listener serves all, so that a change costs the same in any fleet.
 */
export function wireAgents(fleet: AgentView, agents: ReadonlyMap<string, Agent>): void {
  const { state } = fleet;
  state.clusters.onChange((now, before) => {
    const agent = now && agents.get(keyOf(now.metadata));
    agent?.clusterChanged();
    if (isPaused(now) !== isPaused(before)) agent?.resync();
  });
  state.works.onChange((now, before) => {
    const metadata = (now ?? before)?.metadata ?? { name: "" };
    for (const cluster of state.clusters.by("namespace", metadata.namespace ?? ""))
      agents.get(keyOf(cluster.metadata))?.notifyWork(keyOf(metadata));
  });
  state.descriptions.onChange((now, before) => {
    // The deletion of a surplus part is what makes a delivery that has shrunk whole again.
    const description = now ?? before;
    const part = description && readPart(description);
    if (part) agents.get(part.cluster)?.notify(part.subscription);
  });
  state.releases.onChange((now, before) => {
    if (!now || (now.status && now.metadata.generation === before?.metadata.generation)) return;
    const { namespace = "", annotations } = now.metadata;
    const subscription = annotations?.[ANNOTATION.subscription];
    for (const cluster of state.clusters.by("namespace", namespace))
      if (subscription) agents.get(keyOf(cluster.metadata))?.notify(subscription);
  });
  whenFresh({ fleet }, () => agents.forEach((agent) => agent.resync()));
}
