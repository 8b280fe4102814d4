import { asChart, isChart } from "@/lib/model/chart";
import { partsOf } from "@/lib/model/description";
import { describe, type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, byText, keyOf, parseKey } from "@/lib/model/object";
import type { Description, ManifestWork } from "@/lib/model/resources";
import { manifestsOf } from "@/lib/model/work";
import { contentHash } from "../delivery/layout";
import { holdsMore, isLeftBehind, takesAlong } from "../delivery/lifecycle";
import { areSameSecret } from "../delivery/same-secret";
import { goSideBySide, type Strategy, UPDATE } from "../delivery/strategy";
import { releaseKey, usersOfRelease } from "../helm/rivals";
import type { Problem } from "../problem";
import { identifierIn } from "../works/identifiers";
import { termsOf } from "../works/manifests";
import { footprintOf } from "./tenants";

/** A Subscription or a ManifestWork that wants an object on a cluster. */
export interface Claimant {
  /** Such as `Subscription shop/web`. */
  title: string;
  /** The key of the ManifestWork, if it is one. */
  work?: string;
  /** Less the fields that it leaves to others. */
  object: AnyObject;
  strategy: Strategy;
}

export function claimOf(work: ManifestWork, manifest: AnyObject): Claimant {
  const { strategy, compared } = termsOf(work, manifest, identifierIn(work, feedOf(manifest)));
  return { title: describe(feedOf(work)), work: keyOf(work.metadata), object: compared, strategy };
}

function claimsIn(
  descriptions: Description[],
  works: ManifestWork[],
  isWanted: (object: AnyObject) => boolean,
): Claimant[] {
  const ofSubscriptions = partsOf(descriptions).flatMap(({ subscription, objects }) =>
    objects
      .filter(({ object }) => isWanted(object))
      .map(({ object }) => ({
        title: `Subscription ${subscription}`,
        object,
        strategy: UPDATE,
      })),
  );
  const ofWorks = works
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .flatMap((work) =>
      manifestsOf(work)
        .filter(isWanted)
        .map((manifest) => claimOf(work, manifest)),
    );
  return [...ofSubscriptions, ...ofWorks]
    .filter(({ strategy }) => strategy.type !== "ReadOnly")
    .sort(byText(({ title }) => title));
}

export function claimantsOf(state: HubState, cluster: string, feed: Feed): Claimant[] {
  const identity = objectIdentity(feed);
  return claimsIn(
    state.descriptions.by("object", `${cluster} ${identity}`),
    state.works.by("object", `${parseKey(cluster).namespace} ${identity}`),
    (object) => objectIdentity(feedOf(object)) === identity,
  );
}

export const PREEXISTING = "It was on the cluster before Berth.";

/** The hub's forecast of what the agent decides when it lets go of an object. Undefined: it goes. */
export function whyItStays(
  settled: HubState,
  cluster: string,
  object: AnyObject,
  preexisting = false,
): string | undefined {
  if (!settled.clusters.get(cluster))
    return "The cluster leaves the fleet, and its objects keep running.";
  const [sharer] = claimantsOf(settled, cluster, feedOf(object));
  if (sharer) return `${sharer.title} still delivers it.`;
  const [user] = isChart(object)
    ? usersOfRelease(settled, cluster, releaseKey(asChart(object)))
    : [];
  if (user) return `Subscription ${user.subscription} still has its release.`;
  if (preexisting) return PREEXISTING;
  if (isLeftBehind(object))
    return `A ${object.kind} is deleted only if it has the annotation ${ANNOTATION.prune}: "true".`;
  if (!holdsMore(object)) return undefined;
  const [tenant] = claimsIn(
    settled.descriptions.by("cluster", cluster),
    settled.works.by("namespace", parseKey(cluster).namespace ?? ""),
    (other) => footprintOf(settled, cluster, other).some((feed) => takesAlong(object, feed)),
  );
  return tenant && `${tenant.title} still has objects that would go with it.`;
}

/** Another claimant that wants the object with other content. Only one of the two can have it. */
export function conflictOver(settled: HubState, cluster: string, own: Claimant): Problem[] {
  const feed = feedOf(own.object);
  const { namespace = "", name } = parseKey(cluster);
  const rival = claimantsOf(settled, cluster, feed).find(
    (other) =>
      other.title !== own.title &&
      contentHash(other.object) !== contentHash(own.object) &&
      !areSameSecret(settled.secrets, namespace, other.object, own.object) &&
      !goSideBySide(other.strategy, own.strategy),
  );
  if (!rival || own.strategy.type === "ReadOnly" || own.strategy.type === "CreateOnly") return [];
  const message = `${rival.title} delivers ${describe(feed)} too, with different content. Whichever came first keeps it, and the other fails.`;
  return [{ code: "Conflict", cluster: name, feed: feedKey(feed), message }];
}
