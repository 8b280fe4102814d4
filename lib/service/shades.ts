import { LOAD_STEPS, type Shading } from "@/lib/contract/fleet-map";
import { clusterOf } from "@/lib/engine/placement/cluster";
import type { HubState } from "@/lib/model/hub-state";
import { maintenanceOf } from "@/lib/model/maintenance";
import { keyOf, parseKey } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import { capacityAt, shareOf } from "./capacity";
import { subscriptionAt } from "./lookups";
import { revisionOn } from "./revisions";
import { judge } from "./standings";

/** The most pressing first. Revisions follow, the oldest first, and then NotPlaced. */
const SHADES = [
  "Failed",
  "Unknown",
  "Progressing",
  "Updating",
  "Paused",
  "Maintenance",
  ...LOAD_STEPS.map((step) => `Load${step}`),
  "Ready",
];

export function rankOf(shade: string): number {
  if (shade === "NotPlaced") return Number.MAX_SAFE_INTEGER;
  const place = SHADES.indexOf(shade);
  return place < 0 ? SHADES.length + Number(shade.replace("Revision", "")) : place;
}

/** What colours each cluster. The map and the list both ask here, so that a count is that of its rows. */
export function shaderOf(
  state: HubState,
  { colour, app }: Shading,
): (cluster: ManagedCluster) => string {
  if (colour === "load") return (cluster) => loadOf(state, cluster);
  if (!app) return colour === "revision" ? () => "NotPlaced" : healthOf;

  const { plan, standing } = judge(state, subscriptionAt(state, parseKey(app)));
  const places = new Map(standing.clusters.map((place) => [place.cluster.key, place]));
  return ({ metadata }) => {
    const place = places.get(keyOf(metadata));
    if (!place) return "NotPlaced";
    if (colour !== "revision" || place.health === "Failed") return place.health;
    if (place.cluster.health !== "Ready") return "Unknown";
    // A cluster is on a revision only once it has accepted it.
    const revision = place.delivery?.accepted && revisionOn(state, plan, place);
    return revision ? `Revision${revision}` : "Updating";
  };
}

function healthOf(cluster: ManagedCluster): string {
  const { health, paused } = clusterOf(cluster);
  if (health !== "Ready") return health;
  return paused ? "Paused" : maintenanceOf(cluster) ? "Maintenance" : "Ready";
}

/** What a cluster reported before it fell silent says nothing about now. */
function loadOf(state: HubState, cluster: ManagedCluster): string {
  const capacity = clusterOf(cluster).health === "Ready" ? capacityAt(state, cluster) : undefined;
  const percent = 100 * Math.max(shareOf(capacity?.cpu), shareOf(capacity?.memory));
  const step = LOAD_STEPS.find((each) => percent >= each);
  return step === undefined ? "Unknown" : `Load${step}`;
}
