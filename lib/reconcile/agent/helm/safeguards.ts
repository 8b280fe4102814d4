import pLimit from "p-limit";
import { holdsMore, takesAlong } from "@/lib/engine/delivery/lifecycle";
import { handedOn } from "@/lib/engine/delivery/managed-fields";
import { looksDelivered } from "@/lib/engine/delivery/ownership";
import { UPDATE } from "@/lib/engine/delivery/strategy";
import { rewriteManifest } from "@/lib/engine/helm/manifest";
import {
  asApplied,
  HELM_LABEL,
  HELM_MANAGER,
  ownerMarks,
  releaseOwning,
  RESOURCE_POLICY,
} from "@/lib/engine/helm/marks";
import type { ReleaseAt } from "@/lib/kube/helm/helm";
import { uniqueBy } from "@/lib/model/collections";
import { feedOf, objectIdentity } from "@/lib/model/feed";
import { type AnyObject, keyOf, type KubeObject, type Resource } from "@/lib/model/object";
import { entriesOf, type Member } from "../member";
import { hasTenants } from "../tenants";
import type { Claims } from "./claims";
import type { Records } from "./records";

/* Left to itself, Helm deletes whatever a manifest names. These keep it to what Berth may delete. */

export interface Subject {
  member: Member;
  at: ReleaseAt;
  records: Records;
  claims: Claims;
  /** The chart's claims, Namespaces and CRDs may go. */
  prune?: boolean;
}

export interface Found {
  /** As the manifest has it. */
  object: AnyObject;
  resource: Resource;
  live: AnyObject;
}

export const identityOf = (object: KubeObject): string => objectIdentity(feedOf(object));

export function without(objects: AnyObject[], others: AnyObject[]): AnyObject[] {
  const identities = new Set(others.map(identityOf));
  return objects.filter((object) => !identities.has(identityOf(object)));
}

/** Those of a manifest's objects that exist. */
export async function findLive(
  { member, at }: Pick<Subject, "member" | "at">,
  objects: AnyObject[],
): Promise<Found[]> {
  const found = await pLimit(8).map(uniqueBy(objects, identityOf), async (object) => {
    const resource = await member.discovery.find(object);
    const place = resource && asApplied(object, at, resource.namespaced).metadata;
    const live = resource && place && (await member.client.get(resource, place));
    return resource && live ? [{ object, resource, live }] : [];
  });
  return found.flat();
}

/** A Subscription or a ManifestWork delivers it too, or is about to. */
function isClaimed({ member, at, claims }: Subject, object: AnyObject): boolean {
  return [true, false]
    .map((namespaced) => feedOf(asApplied(object, at, namespaced)))
    .some(
      (feed) =>
        member.inventories.by("identity", objectIdentity(feed)).length > 0 || claims.include(feed),
    );
}

/** Even with `prune`, a Namespace or a CRD stays while it holds something that does not go with the release. */
async function mustStay(subject: Subject, live: AnyObject): Promise<boolean> {
  const { member, at, prune } = subject;
  if (isClaimed(subject, live)) return true;
  if (!holdsMore(live)) return false;
  const others = member.inventories
    .all()
    .flatMap(entriesOf)
    .filter((entry) => !(entry.helm && keyOf(entry) === keyOf(at)));
  const goesWithRelease = (object: AnyObject): boolean =>
    releaseOwning(object) === keyOf(at) && !hasKeepPolicy(object);
  return (
    !prune ||
    others.some(({ group, version, kind = "", namespace, name }) =>
      takesAlong(live, { apiVersion: `${group}/${version}`, kind, namespace, name }),
    ) ||
    hasTenants(member, live, (object) => looksDelivered(object) && !goesWithRelease(object))
  );
}

function hasKeepPolicy({ metadata }: AnyObject): boolean {
  return metadata.annotations?.[RESOURCE_POLICY] === "keep";
}

/** Before an upgrade or a rollback, which deletes what its manifest no longer names. */
export async function markKept(subject: Subject): Promise<void> {
  await subject.claims.catchUp();
  const objects = (await subject.records.inEffect())
    .reverse()
    .filter((object) => holdsMore(object) || isClaimed(subject, object));
  for (const { object, resource, live } of await findLive(subject, objects)) {
    const own = object.metadata.annotations?.[RESOURCE_POLICY];
    const policy = (await mustStay(subject, live)) ? "keep" : own;
    if (releaseOwning(live) !== keyOf(subject.at)) continue;
    if (policy === live.metadata.annotations?.[RESOURCE_POLICY]) continue;
    const metadata = { annotations: { [RESOURCE_POLICY]: policy ?? null } };
    await subject.member.client.mergePatch(resource, live.metadata, { metadata });
  }
}

/** Before an uninstall, which goes by the stored manifest alone. What is taken out of that stays. */
export async function strikeKept(subject: Subject): Promise<void> {
  await subject.claims.catchUp();
  const { last } = await subject.records.read();
  const kept: AnyObject[] = [];
  for (const { object, live } of await findLive(subject, last?.objects ?? []))
    if (releaseOwning(live) !== keyOf(subject.at) || (await mustStay(subject, live)))
      kept.push(object);
  await strike(subject, kept);
}

/** Takes objects out of the last revision's manifest, so that Helm does not delete them. */
export async function strike({ records }: Subject, objects: AnyObject[]): Promise<void> {
  if (objects.length === 0) return;
  const struck = new Set(objects.map(identityOf));
  await records.editLast((revision) => ({
    ...revision,
    manifest: rewriteManifest(revision.manifest ?? "", (object) =>
      struck.has(identityOf(object)) ? undefined : object,
    ),
  }));
}

/** Deletes those of the objects that are the release's own, and that nothing keeps. */
export async function deleteStrays(subject: Subject, strays: AnyObject[]): Promise<void> {
  const found = await findLive(subject, strays);
  if (found.length > 0) await subject.claims.catchUp();
  for (const { resource, live } of found) {
    if (hasKeepPolicy(live) || releaseOwning(live) !== keyOf(subject.at)) continue;
    if (await mustStay(subject, live)) continue;
    const preconditions = { uid: live.metadata.uid };
    await subject.member.client.delete(resource, live.metadata, { preconditions });
  }
}

/** What a release replaces, in its own Subscription. */
export interface Predecessors {
  /** Releases that go once this one is deployed. */
  releases: string[];
  /** The identities of the objects that go then, which Berth created and nothing else claims. */
  feeds: string[];
}

/** Hands a release the objects that it shares with what it replaces. Helm would refuse those. Resolves to them. */
export async function takeOver(
  subject: Subject,
  objects: AnyObject[],
  { releases, feeds }: Predecessors,
): Promise<AnyObject[]> {
  const taken: AnyObject[] = [];
  for (const { object, resource, live } of await findLive(subject, objects)) {
    const wasFeed = feeds.includes(identityOf(live));
    if (!wasFeed && !releases.includes(releaseOwning(live) ?? "")) continue;
    // As their manager, Helm removes the fields that the chart lacks, and with them Berth's right to delete.
    const managedFields = wasFeed
      ? handedOn(live.metadata, UPDATE.manager, HELM_MANAGER)
      : undefined;
    const metadata = { labels: HELM_LABEL, annotations: ownerMarks(subject.at), managedFields };
    await subject.member.client.mergePatch(resource, live.metadata, { metadata });
    taken.push(object);
  }
  return taken;
}
