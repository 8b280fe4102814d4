import { asChart, type Chart, isChart, releaseOf } from "@/lib/model/chart";
import { type DeliveredObject, partsOf } from "@/lib/model/description";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";

export interface ReleaseUser extends DeliveredObject {
  subscription: string;
}

/** The delivered charts that want one release on a cluster. HelmCharts in different hub namespaces can. */
export function usersOfRelease(
  { descriptions }: Pick<HubState, "descriptions">,
  cluster: string,
  release: string,
): ReleaseUser[] {
  return partsOf(descriptions.by("release", `${cluster} ${release}`)).flatMap(
    ({ subscription, objects }) =>
      objects
        .filter(({ feed, object }) => isChart(feed) && releaseKey(asChart(object)) === release)
        .map((object) => ({ ...object, subscription })),
  );
}

export function releaseKey(chart: Chart): string {
  return keyOf(releaseOf(chart));
}
