import type { Cell, Release } from "@/lib/contract/subscriptions";
import { severity } from "@/lib/engine/delivery/health";
import { helmReleaseName } from "@/lib/engine/helm/releases";
import type { ClusterStanding } from "@/lib/engine/standing";
import { asChart, isChart, pinnedSource, releaseOf } from "@/lib/model/chart";
import type { DeliveredObject } from "@/lib/model/description";
import { pickFeed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";

export function phaseOf(delivered: DeliveredObject | undefined): Cell["helm"] {
  const { phase, revision } = delivered?.status?.observedStatus ?? {};
  if (!delivered || !isChart(delivered.feed) || typeof phase !== "string") return undefined;
  return { phase, revision: typeof revision === "number" ? revision : undefined };
}

/** Undefined for any feed but a chart. */
export function releaseView(
  state: HubState,
  { cluster, delivery }: ClusterStanding,
  delivered: DeliveredObject | undefined,
): Release | undefined {
  const part = delivered && delivery?.parts.find(({ objects }) => objects.includes(delivered));
  if (!part || !isChart(delivered.feed)) return undefined;
  const chart = asChart(delivered.object);
  const name = helmReleaseName(part, delivered.feed);
  const status = state.releases.get(keyOf({ namespace: cluster.namespace, name }))?.status ?? {};
  // What a silent cluster last said may no longer be true.
  const isKnown = cluster.health === "Ready";
  const objects = (status.objects ?? []).map((object) => ({
    feed: pickFeed(object),
    health: isKnown ? object.health : "Unknown",
    message: (isKnown && object.message) || "",
    autoscaler: object.autoscaler,
    drift: object.drift ?? [],
  }));
  const { repo, chart: title, version } = pinnedSource(chart);
  return {
    ...releaseOf(chart),
    repo,
    chart: title,
    version,
    runningVersion: status.chartVersion,
    phase: isKnown ? status.phase : "unknown",
    revision: status.version,
    lastDeployed: status.lastDeployed,
    // After a failure they hold the error, which the feed's own message gives.
    notes: status.phase === "deployed" ? status.notes : undefined,
    objects: {
      items: objects.sort((a, b) => severity(b.health) - severity(a.health)),
      total: status.objectCount ?? 0,
    },
  };
}
