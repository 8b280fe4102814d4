import { oncePerObject } from "@/lib/model/collections";
import { versionOf } from "@/lib/model/description";
import { digest } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy } from "@/lib/model/resources";
import { asRendered } from "../delivery/descriptions";
import type { Plan } from "../plan";
import type { RenderedObject } from "../render";
import { copiesOn, differInVersion, type Sharer } from "./sharers";

/* A rollout that has come to a cluster, and waits there, offers the versions that it would deliver. */

/** By cluster key. */
export const offersOf = oncePerObject(
  ({ status }: RolloutPolicy) =>
    new Map(status?.offers?.map(({ cluster, objects }) => [cluster, objects])),
);

export function offerOf({ object, sources }: RenderedObject): string {
  return digest(versionOf(object, sources), 10);
}

/** The delivered object, if it is of another version. */
export function replacedBy(
  { deliveries }: Plan,
  cluster: string,
  own: RenderedObject,
): RenderedObject | undefined {
  const delivered = deliveries.get(cluster)?.objects.get(own.key);
  const old = delivered && asRendered(delivered);
  return old && differInVersion(old, own) ? old : undefined;
}

/** Another rollout that has to make the same change on a cluster. */
export interface Partner {
  sharer: Sharer;
  hasOffered: boolean;
}

export function partnersOn(
  state: HubState,
  cluster: string,
  own: RenderedObject,
  sharers: Sharer[] | undefined,
): Partner[] {
  return copiesOn(state, cluster, own, sharers)
    .filter(({ copy }) => differInVersion(copy, own))
    .map(({ sharer }) => ({ sharer, hasOffered: hasOffered(sharer, cluster, own) }));
}

/** One that drops the feed has no version of it to offer, so any offer shows that it has come. */
function hasOffered({ policy, drops }: Sharer, cluster: string, own: RenderedObject): boolean {
  const offers = offersOf(policy).get(cluster);
  return offers !== undefined && (drops === true || offers.includes(offerOf(own)));
}
