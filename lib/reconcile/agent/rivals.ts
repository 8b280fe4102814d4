import { areSameSecret } from "@/lib/engine/delivery/same-secret";
import { UPDATE } from "@/lib/engine/delivery/strategy";
import { listingOf } from "@/lib/engine/helm/listing";
import { manifestsToApply, termsOf } from "@/lib/engine/works/manifests";
import type { AgentCaches } from "@/lib/fleet/fleet";
import { oncePerObject } from "@/lib/model/collections";
import { type DeliveredObject, readPart, versionOf } from "@/lib/model/description";
import { digest } from "@/lib/model/digest";
import { type Feed, objectIdentity } from "@/lib/model/feed";
import { baseName, descriptionName } from "@/lib/model/names";
import { type AnyObject, parseKey } from "@/lib/model/object";
import type { Identifier } from "@/lib/model/resources";
import { inventoryName, type Rival, type Work } from "./work";

export interface Address {
  subscription: string;
  cluster: string;
}

/** All of a Base's Descriptions make one work, so that an object can move between them. */
export function workName({ subscription, cluster }: Address): string {
  return descriptionName(baseName(subscription, cluster), 1);
}

function holderOf(cluster: string, work: string): string {
  return `${parseKey(cluster).namespace}.${work}`;
}

/** Not by `contentHash`, which keeps an encoded copy of each object for the hub's Descriptions. */
export const hashOf = oncePerObject((sealed: AnyObject): string => digest(sealed, 32));

/** Who a work is, and which other Subscriptions and ManifestWorks want its objects on the cluster. */
export function amongRivals(
  state: AgentCaches,
  { cluster, hubHash, name }: { cluster: string; hubHash: string; name: string },
  deliveredAs: (feed: Feed) => DeliveredObject | undefined = () => undefined,
): Pick<Work, "hubHash" | "name" | "holder" | "rivalsFor" | "listingOf"> {
  const named = (work: string): Pick<Rival, "inventory" | "holder"> => ({
    inventory: inventoryName(hubHash, work),
    holder: holderOf(cluster, work),
  });
  const { namespace = "" } = parseKey(cluster);
  const wanting = (object: AnyObject): Pick<Rival, "hash" | "wantsSecret"> => ({
    hash: hashOf(object),
    wantsSecret: (secret) => areSameSecret(state.secrets, namespace, object, secret),
  });
  const subscriptions = (identity: string, own?: DeliveredObject): Rival[] =>
    state.descriptions
      .by("object", `${cluster} ${identity}`)
      .flatMap((description) => readPart(description) ?? [])
      .flatMap((part) =>
        part.objects
          .filter(({ feed }) => objectIdentity(feed) === identity)
          .map((theirs) => ({
            ...named(workName(part)),
            isInStep: !own || versionOf(theirs.object, theirs) === versionOf(own.object, own),
            ...wanting(theirs.object),
            strategy: UPDATE,
            title: `Subscription ${part.subscription}`,
          })),
      );
  const works = (identity: string, at: Identifier): Rival[] =>
    state.works
      .by("object", `${namespace} ${identity}`)
      .filter(({ metadata }) => metadata.name !== name && !metadata.deletionTimestamp)
      .flatMap((work) =>
        manifestsToApply(work)
          .manifests.filter(({ feed }) => objectIdentity(feed) === identity)
          .map(({ object }) => termsOf(work, object, at))
          .filter(({ strategy }) => strategy.type !== "ReadOnly")
          .map(({ strategy, compared }) => ({
            ...named(work.metadata.name),
            isInStep: true,
            ...wanting(compared),
            strategy,
            title: `ManifestWork ${work.metadata.name}`,
          })),
      );
  const holder = holderOf(cluster, name);
  const rivalsFor = (feed: Feed, at: Identifier): Rival[] =>
    [
      ...subscriptions(objectIdentity(feed), deliveredAs(feed)),
      ...works(objectIdentity(feed), at),
    ].filter((rival) => rival.holder !== holder);
  return { hubHash, name, holder, rivalsFor, listingOf: (live) => listingOf(state, cluster, live) };
}
