import { readPart } from "@/lib/model/description";
import { describe, type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, byText, parseKey } from "@/lib/model/object";
import type { Description, ManifestWork } from "@/lib/model/resources";
import { manifestsOf } from "@/lib/model/work";
import { contentHash } from "../delivery/descriptions";
import { holdsMore, isLeftBehind, takesAlong } from "../delivery/lifecycle";
import { goSideBySide, type Strategy, UPDATE } from "../delivery/strategy";
import type { Problem } from "../problem";
import { strategyIn } from "../works/identifiers";

/** A Subscription or a ManifestWork that wants an object on a cluster. */
export interface Claimant {
  /** Such as `Subscription shop/web`. */
  title: string;
  object: AnyObject;
  strategy: Strategy;
}

function claimsIn(descriptions: Description[], works: ManifestWork[]): Claimant[] {
  const ofSubscriptions = descriptions
    .flatMap((description) => readPart(description) ?? [])
    .flatMap(({ subscription, objects }) =>
      objects.map(({ object }) => ({
        title: `Subscription ${subscription}`,
        object,
        strategy: UPDATE,
      })),
    );
  const ofWorks = works
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .flatMap((work) =>
      manifestsOf(work).map((object) => ({
        title: describe(feedOf(work)),
        object,
        strategy: strategyIn(work, feedOf(object)),
      })),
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
  ).filter(({ object }) => objectIdentity(feedOf(object)) === identity);
}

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
  if (preexisting) return "It was on the cluster before Berth.";
  if (isLeftBehind(object))
    return `A ${object.kind} is deleted only if it has the annotation ${ANNOTATION.prune}: "true".`;
  if (!holdsMore(object)) return undefined;
  const tenant = claimsIn(
    settled.descriptions.by("cluster", cluster),
    settled.works.by("namespace", parseKey(cluster).namespace ?? ""),
  ).find((other) => takesAlong(object, feedOf(other.object)));
  return tenant && `${tenant.title} still has objects that would go with it.`;
}

/** Another claimant that wants the object with other content. Only one of the two can have it. */
export function conflictOver(settled: HubState, cluster: string, own: Claimant): Problem[] {
  const feed = feedOf(own.object);
  const rival = claimantsOf(settled, cluster, feed).find(
    (other) =>
      other.title !== own.title &&
      contentHash(other.object) !== contentHash(own.object) &&
      !goSideBySide(other.strategy, own.strategy),
  );
  if (!rival || own.strategy.type === "ReadOnly") return [];
  const message = `${rival.title} delivers ${describe(feed)} too, with different content. Whichever came first keeps it, and the other fails.`;
  return [{ code: "Conflict", cluster: parseKey(cluster).name, feed: feedKey(feed), message }];
}
