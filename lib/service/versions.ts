import type { Version } from "@/lib/contract/subscriptions";
import { tallyOf } from "@/lib/engine/delivery/health";
import type { Plan } from "@/lib/engine/plan";
import type { ClusterStanding } from "@/lib/engine/standing";
import { groupBy } from "@/lib/model/collections";
import { digest } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import { compareText } from "@/lib/model/object";
import { some } from "./lists";
import { revisionOn } from "./revisions";
import { imagesOn, replicasOn } from "./standings";

/** The clusters that run one revision of an app, with the same images. */
export interface VersionGroup {
  id: string;
  revision?: number;
  images: string[];
  clusters: ClusterStanding[];
}

/** The most common first. */
export function groupByVersion(
  state: HubState,
  plan: Plan,
  clusters: ClusterStanding[],
): VersionGroup[] {
  const running = clusters.map((cluster) => ({
    cluster,
    revision: revisionOn(state, plan, cluster),
    images: imagesOn(cluster),
  }));
  return [...groupBy(running, ({ revision, images }) => `${revision} ${images.join(" ")}`)]
    .sort(([a, these], [b, those]) => those.length - these.length || compareText(a, b))
    .map(([key, same]) => ({
      id: digest(key, 8),
      revision: same[0].revision,
      images: same[0].images,
      clusters: same.map(({ cluster }) => cluster),
    }));
}

export function versionView({ clusters, ...version }: VersionGroup): Version {
  return {
    ...version,
    where: some(clusters, 3, ({ cluster: { namespace, name } }) => ({ namespace, name })),
    clusters: tallyOf(clusters.map(({ health }) => health)),
    replicas: replicasOn(clusters),
  };
}
