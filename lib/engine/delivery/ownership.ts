import { digest } from "@/lib/model/digest";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { type AnyObject, dig, type KubeObject, type OwnerReference } from "@/lib/model/object";
import { type AppliedResource, appliedManifestWorks, WORK_MANAGER } from "@/lib/model/resources";
import { releaseOwning } from "../helm/marks";
import { withoutBlanks } from "./blanks";
import { isLeftBehind } from "./lifecycle";
import { managersOf } from "./managed-fields";
import { UPDATE } from "./strategy";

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

const HOLDER = "berth.dev/holder";

/** The annotations for what was applied, and by whom. Each field manager has a pair of its own. */
function markNames(manager: string): { hash: string; holder: string } {
  if (manager === UPDATE.manager)
    return { hash: ANNOTATION.appliedHash, holder: ANNOTATION.ownedByDescription };
  const suffix = digest(manager, 8);
  return { hash: `${ANNOTATION.appliedHash}-${suffix}`, holder: `${HOLDER}-${suffix}` };
}

export function marksOn(live: KubeObject, manager: string): { hash?: string; holder?: string } {
  const { hash, holder } = markNames(manager);
  const { annotations = {} } = live.metadata;
  return { hash: annotations[hash], holder: annotations[holder] };
}

function allMarksOn({ metadata }: KubeObject): string[] {
  const starts = [ANNOTATION.appliedHash, ANNOTATION.ownedByDescription, HOLDER];
  return Object.keys(metadata.annotations ?? {}).filter((key) =>
    starts.some((start) => key.startsWith(start)),
  );
}

/** `known` is what this and other inventories say about the object. In doubt, it was there before. */
export function isPreexisting(live: KubeObject | undefined, known: AppliedResource[]): boolean {
  if (!live) return false;
  const same = known.filter(({ uid }) => uid === live.metadata.uid);
  if (same.length > 0) return same.some(({ preexisting }) => preexisting);
  // No inventory has its UID yet, as after a crash that followed the first write.
  const isMarked = allMarksOn(live).some((key) => key.startsWith(ANNOTATION.appliedHash));
  const looksCreated = isMarked && (workOwners(live).length > 0 || isLeftBehind(live));
  return !looksCreated || known.length === 0 || known.some(({ preexisting }) => preexisting);
}

/** Whether Berth or Helm has put it there. These signs outlast an inventory's entry and a release. */
export function looksDelivered(live: KubeObject): boolean {
  // A controller may copy its own annotations to what it makes, as a Deployment does.
  const isDerived = live.metadata.ownerReferences?.some(({ controller }) => controller);
  if (releaseOwning(live) && !isDerived) return true;
  return managersOf(live.metadata).some(
    ({ name, applies }) => applies && (name === UPDATE.manager || name.startsWith(WORK_MANAGER)),
  );
}

export interface Claim {
  object: AnyObject;
  hash: string;
  /** Names the work that has the say about the content. */
  holder: string;
  manager: string;
  work: KubeObject;
  /** It was there before Berth, or its work orphans it. */
  stays: boolean;
}

function mayDelete({ object, stays }: Claim): boolean {
  return !stays && !isLeftBehind(object);
}

export function hasRightOwners(live: KubeObject, claim: Claim): boolean {
  return isOwnedBy(live, claim.work) === mayDelete(claim);
}

/** Whether the object bears this claim's marks. Others may have changed it since. */
export function isUpToDate(live: KubeObject, claim: Claim): boolean {
  const { hash, holder } = marksOn(live, claim.manager);
  return (
    hash === claim.hash &&
    holder === claim.holder &&
    live.metadata.labels?.[LABEL.delivered] === "true" &&
    hasRightOwners(live, claim)
  );
}

function ownersAfter(claim: Claim, owners: OwnerReference[] = []): OwnerReference[] {
  return [
    ...owners.filter(({ uid }) => uid !== claim.work.metadata.uid),
    ...(mayDelete(claim) ? [referenceTo(claim.work)] : []),
  ];
}

/** The object with Berth's bookkeeping. Other works that share it keep their references. */
export function toApply(live: KubeObject | undefined, claim: Claim): AnyObject {
  const { object, hash, holder, manager } = claim;
  const owners = ownersAfter(claim, workOwners(live));
  const names = markNames(manager);
  const metadata = {
    ...object.metadata,
    labels: { ...object.metadata.labels, [LABEL.delivered]: "true" },
    annotations: { ...object.metadata.annotations, [names.hash]: hash, [names.holder]: holder },
    ownerReferences: owners.length > 0 ? owners : undefined,
  };
  return { ...withoutBlanks(object), metadata };
}

/** A merge patch that changes only the right to delete. It fails if the object has changed meanwhile. */
export function ownersPatch(live: KubeObject, claim: Claim): object {
  const { ownerReferences, resourceVersion } = live.metadata;
  return { metadata: { resourceVersion, ownerReferences: ownersAfter(claim, ownerReferences) } };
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
  isOrphaned = false,
): Release {
  if (others.wantIt || workOwners(live).some(({ uid }) => uid !== work.metadata.uid))
    return "Share";
  const stays = isOrphaned || isLeftBehind(live) || others.liveInIt;
  return isOwnedBy(live, work) && !stays ? "Delete" : "Leave";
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
    annotations: Object.fromEntries(allMarksOn(live).map((key) => [key, null])),
  };
  const passesOn = heir && isOwnedBy(live, work) && !isOwnedBy(live, heir);
  const owners = ownerReferences
    ?.filter(({ uid }) => uid !== work.metadata.uid)
    .concat(passesOn ? referenceTo(heir) : []);
  return {
    metadata: { resourceVersion, ownerReferences: owners, ...(release === "Leave" && unmarked) },
  };
}
