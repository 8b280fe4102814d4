import { asChart, isChart, releaseOf } from "@/lib/model/chart";
import { describe, type Feed, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, keyOf, parseKey } from "@/lib/model/object";
import { holdsMore, isLeftBehind, takesAlong } from "../delivery/lifecycle";
import { releaseKeyOf } from "../helm/listing";

/** What an object puts on a cluster. For a chart, that is its release and what that has reported. */
export function footprintOf(state: HubState, cluster: string, object: AnyObject): Feed[] {
  if (!isChart(object)) return [feedOf(object)];
  const release = releaseOf(asChart(object));
  const reported = state.releases
    .by("namespace", parseKey(cluster).namespace ?? "")
    .filter((stored) => releaseKeyOf(stored) === keyOf(release))
    .flatMap(({ status }) => status?.objects ?? []);
  return [...reported, { apiVersion: "helm.sh/v3", kind: "Release", ...release }];
}

/** An object that a Subscription or a work lets go of. */
export interface Departure {
  object: AnyObject;
  stays: boolean;
}

function remainsOf(state: HubState, cluster: string, { object, stays }: Departure): Feed[] {
  if (stays) return footprintOf(state, cluster, object);
  if (!isChart(object)) return [];
  // The chart's annotation speaks for the claims, Namespaces and CRDs of its release.
  const { metadata } = object;
  return footprintOf(state, cluster, object).filter(({ apiVersion, kind }) =>
    isLeftBehind({ apiVersion, kind, metadata }),
  );
}

/** Why a Namespace or a CRD stays for the sake of what the same change leaves behind. */
export function whyItIsSpared(
  state: HubState,
  cluster: string,
  holder: AnyObject,
  departures: Departure[],
): string | undefined {
  if (!holdsMore(holder)) return undefined;
  const [tenant] = departures
    .flatMap((departure) => remainsOf(state, cluster, departure))
    .filter((feed) => takesAlong(holder, feed))
    .map(describe)
    .sort();
  return tenant && `${tenant} stays, and would go with it.`;
}
