import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { type AnyObject, dig, type KubeObject, type OwnerReference } from "@/lib/model/object";
import { type AppliedResource, appliedManifestWorks } from "@/lib/model/resources";
import { isLeftBehind } from "./lifecycle";

/*
 * An owner reference to an AppliedManifestWork is Berth's permission to delete an object. It is
 * written together with the object, and only if Berth created it.
 */

export function entryKey({
  group,
  resource,
  namespace,
  name,
}: Pick<AppliedResource, "group" | "resource" | "namespace" | "name">): string {
  return `${group}/${resource}/${namespace}/${name}`;
}

function isWork({ apiVersion, kind }: OwnerReference): boolean {
  return apiVersion === appliedManifestWorks.apiVersion && kind === appliedManifestWorks.kind;
}

function workOwners(live: KubeObject | undefined): OwnerReference[] {
  return live?.metadata.ownerReferences?.filter(isWork) ?? [];
}

function referenceTo({ apiVersion, kind, metadata }: KubeObject): OwnerReference {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid ?? "" };
}

function isOwnedBy(live: KubeObject, work: KubeObject): boolean {
  return workOwners(live).some(({ uid }) => uid === work.metadata.uid);
}

/** `known` is what this or another inventory says about the object. */
export function isPreexisting(
  live: KubeObject | undefined,
  known: AppliedResource | undefined,
): boolean {
  if (!live) return false;
  if (!known) return true;
  const isSameObject =
    known.uid === live.metadata.uid ||
    live.metadata.annotations?.[ANNOTATION.appliedHash] !== undefined;
  return isSameObject ? (known.preexisting ?? false) : true;
}

export interface Claim {
  object: AnyObject;
  hash: string;
  /** The value of the owned-by-description annotation. */
  holder: string;
  work: KubeObject;
  preexisting: boolean;
}

function mayDelete({ object, preexisting }: Claim): boolean {
  return !preexisting && !isLeftBehind(object);
}

export function isUpToDate(live: KubeObject, claim: Claim): boolean {
  const annotations = live.metadata.annotations ?? {};
  return (
    annotations[ANNOTATION.appliedHash] === claim.hash &&
    annotations[ANNOTATION.ownedByDescription] === claim.holder &&
    live.metadata.labels?.[LABEL.delivered] === "true" &&
    isOwnedBy(live, claim.work) === mayDelete(claim)
  );
}

/** The object with Berth's bookkeeping. Other works that share it keep their references. */
export function toApply(live: KubeObject | undefined, claim: Claim): AnyObject {
  const { object, hash, holder, work } = claim;
  const owners = [
    ...workOwners(live).filter(({ uid }) => uid !== work.metadata.uid),
    ...(mayDelete(claim) ? [referenceTo(work)] : []),
  ];
  const metadata = {
    ...object.metadata,
    labels: { ...object.metadata.labels, [LABEL.delivered]: "true" },
    annotations: {
      ...object.metadata.annotations,
      [ANNOTATION.appliedHash]: hash,
      [ANNOTATION.ownedByDescription]: holder,
    },
    ownerReferences: owners.length > 0 ? owners : undefined,
  };
  return { ...object, metadata };
}

/** Its disappearance is its normal end. Creating it again would run it again, for ever. */
export function cleansItselfUp(object: AnyObject): boolean {
  return object.kind === "Job" && dig(object, "spec", "ttlSecondsAfterFinished") !== undefined;
}

/** Share: others go on using it. Leave: it stays, and is no longer Berth's. */
export type Release = "Delete" | "Share" | "Leave";

export function decideRelease(
  live: KubeObject,
  work: KubeObject,
  others: { wantIt: boolean; liveInIt: boolean },
): Release {
  if (others.wantIt || workOwners(live).some(({ uid }) => uid !== work.metadata.uid))
    return "Share";
  return isOwnedBy(live, work) && !isLeftBehind(live) && !others.liveInIt ? "Delete" : "Leave";
}

/**
 * A merge patch that lets go of an object. It fails if the object has changed meanwhile. The right
 * to delete passes to `heir`, which might otherwise end before it has applied the object once.
 */
export function releasePatch(
  live: KubeObject,
  work: KubeObject,
  release: "Share" | "Leave",
  heir?: KubeObject,
): object {
  const { ownerReferences, resourceVersion } = live.metadata;
  const unmarked = {
    labels: { [LABEL.delivered]: null },
    annotations: { [ANNOTATION.appliedHash]: null, [ANNOTATION.ownedByDescription]: null },
  };
  const passesOn = heir && isOwnedBy(live, work) && !isOwnedBy(live, heir);
  const owners = ownerReferences
    ?.filter(({ uid }) => uid !== work.metadata.uid)
    .concat(passesOn ? referenceTo(heir) : []);
  return {
    metadata: { resourceVersion, ownerReferences: owners, ...(release === "Leave" && unmarked) },
  };
}
