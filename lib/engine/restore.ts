import { groupBy } from "@/lib/model/collections";
import { namespaces, secrets } from "@/lib/model/core-resources";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, byWriteOrder, dig } from "@/lib/model/object";
import {
  approvals,
  globalizations,
  hubs,
  localizations,
  overrideRevisions,
  rolloutActions,
} from "@/lib/model/resources";

/** A waiting override rides with an update that was written after it, so these go last. */
const LATE = [globalizations, localizations, overrideRevisions, approvals].map(({ kind }) => kind);
const EARLY = [namespaces.kind, secrets.kind];

/** A backup's objects but the Hub, in rounds. Those of one round may be written side by side. */
export function roundsOf(objects: AnyObject[]): AnyObject[][] {
  const byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
  const depthOf = (object: AnyObject, seen: AnyObject[] = []): number => {
    const own = EARLY.includes(object.kind)
      ? EARLY.indexOf(object.kind)
      : LATE.includes(object.kind)
        ? 20
        : 10;
    const owners = (object.metadata.ownerReferences ?? [])
      .flatMap(({ uid }) => byUid.get(uid) ?? [])
      .filter((owner) => !seen.includes(owner));
    return Math.max(own, ...owners.map((owner) => depthOf(owner, [...seen, object]) + 1));
  };
  const others = objects.filter(({ kind }) => kind !== hubs.kind);
  const things = groupBy(
    others.filter((object) => !deciderOf(object)),
    (object) => `${depthOf(object)}`,
  );
  const decisions = others.filter(deciderOf).sort(byWriteOrder);
  // Of two decisions the later one counts, so they keep their order.
  return [
    ...[...things].sort(([a], [b]) => Number(a) - Number(b)).map(([, round]) => round),
    ...decisions.map((decision) => [decision]),
  ];
}

function deciderOf(object: AnyObject): string | undefined {
  if (object.kind === approvals.kind) return String(dig(object, "spec", "approver"));
  return object.kind === rolloutActions.kind ? String(dig(object, "spec", "user")) : undefined;
}

/** The user whom an object names as its maker. The hub takes it from nobody else. */
export function signerOf(object: AnyObject): string | undefined {
  return deciderOf(object) ?? object.metadata.annotations?.[ANNOTATION.author];
}

/** As it is to be created. `uids` has each owner's new UID by its old one. */
export function reborn(
  object: AnyObject,
  uids: Map<string | undefined, string | undefined>,
): AnyObject {
  const { name, namespace, labels, finalizers, ownerReferences = [] } = object.metadata;
  // A version of the lost hub says nothing on this one, and the log has who made the last change.
  const {
    [ANNOTATION.writtenBy]: version,
    [ANNOTATION.changedBy]: stamp,
    ...annotations
  } = object.metadata.annotations ?? {};
  const owners = ownerReferences.flatMap((owner) => {
    const uid = uids.get(owner.uid);
    return uid ? { ...owner, uid } : [];
  });
  const metadata = { name, namespace, labels, annotations, finalizers, ownerReferences: owners };
  return { ...object, metadata, status: undefined };
}

/** A status that is about the stored spec still is. One that was behind it still is behind. */
export function statusAfter(object: AnyObject, generation: number | undefined): unknown {
  const { editedBy, ...status } = object.status as Record<string, unknown>;
  if (status.observedGeneration === undefined) return status;
  const isCurrent = status.observedGeneration === object.metadata.generation;
  return { ...status, observedGeneration: isCurrent ? generation : 0 };
}
