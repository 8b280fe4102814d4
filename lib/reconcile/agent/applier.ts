import { failed, healthOf, progressing, READY, type State } from "@/lib/engine/delivery/health";
import { inStages, takesAlong } from "@/lib/engine/delivery/lifecycle";
import {
  type Claim,
  cleansItselfUp,
  entryKey,
  isPreexisting,
  isUpToDate,
  toApply,
} from "@/lib/engine/delivery/ownership";
import { createOnce, putStatus, remove } from "@/lib/kube/cached-writes";
import type { Informer } from "@/lib/kube/informer";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, byText, keyOf } from "@/lib/model/object";
import {
  type AppliedManifestWork,
  appliedManifestWorks,
  type AppliedResource,
} from "@/lib/model/resources";
import { entriesOf, entryFor, type Member } from "./member";
import { prune } from "./prune";
import { refusalOf } from "./refusal";
import { inventoryName, type Outcome, type WantedObject, type Work } from "./work";

export interface Report {
  /** In the order of the wanted objects. */
  outcomes: Outcome[];
  /** Ready once everything that is no longer wanted has gone. */
  pruning: State;
}

/** A wanted object, with its place on the member. */
interface Located extends WantedObject {
  cache: Informer<AnyObject>;
  entry: AppliedResource;
  /** As it was before this run, if Berth had not marked it. */
  unmarked?: AnyObject;
}

/**
 * Brings a member in line with a work. Each object enters the inventory before it is created and
 * leaves it only once it is gone, so a crash at any point loses track of nothing.
 */
export async function applyWork(member: Member, work: Work): Promise<Report> {
  let inventory = member.inventories.get(inventoryName(work.hubHash, work.name));
  if (!inventory && work.ending) return { outcomes: [], pruning: READY };
  inventory ??= await createOnce(member.inventories, emptyInventory(work));

  const entries = new Map(entriesOf(inventory).map((entry) => [entryKey(entry), entry]));
  const found = await Promise.all(
    work.wanted.map((wanted) => locate(member, work, wanted, entries)),
  );
  const located = found.filter((each) => "entry" in each);
  for (const { entry } of located) entries.set(entryKey(entry), entry);
  inventory = await record(member, inventory, entries);

  const results = new Map<Located, Outcome>();
  for (const stage of inStages(located, ({ feed }) => feed.kind)) {
    const owner = inventory;
    await Promise.all(
      stage.map(async (each) =>
        results.set(each, await applyObject(member, work, owner, each, entries)),
      ),
    );
  }
  const outcomes = found.map((each) => ("entry" in each ? (results.get(each) as Outcome) : each));

  // An old object may be all that still serves, for as long as its successor is refused.
  const wanted = new Set(located.map(({ entry }) => entryKey(entry)));
  const unwanted = outcomes.every(({ applied }) => applied)
    ? [...entries.values()].filter((entry) => !wanted.has(entryKey(entry)))
    : [];
  const { gone, pruning } = await prune(member, work, inventory, unwanted);
  for (const entry of gone) entries.delete(entryKey(entry));

  if (work.ending && entries.size === 0) await remove(member.inventories, inventory);
  else await record(member, inventory, entries);
  return { outcomes, pruning };
}

function emptyInventory({ hubHash, name }: Work): AppliedManifestWork {
  const { apiVersion, kind } = appliedManifestWorks;
  return {
    apiVersion,
    kind,
    metadata: { name: inventoryName(hubHash, name) },
    spec: { hubHash, manifestWorkName: name, agentID: hubHash },
  };
}

function record(
  member: Member,
  inventory: AppliedManifestWork,
  entries: Map<string, AppliedResource>,
): Promise<AppliedManifestWork> {
  const order = ({ group, version, resource, namespace, name }: AppliedResource): string =>
    [group, version, resource, namespace, name].join(" ");
  return putStatus(member.inventories, inventory, {
    appliedResources: [...entries.values()].sort(byText(order)),
  });
}

async function locate(
  member: Member,
  work: Work,
  wanted: WantedObject,
  entries: Map<string, AppliedResource>,
): Promise<Located | Outcome> {
  const { feed } = wanted;
  const notApplied = (state: State): Outcome => ({ ...state, feed, applied: false });
  try {
    const resource = await member.discovery.find(feed);
    if (!resource) return notApplied(unserved(work, wanted));
    if (resource.namespaced && !feed.namespace)
      return notApplied(failed(`A ${feed.kind} needs a namespace, and this one has none.`));

    const cache = await member.delivered(resource);
    const place = entryFor(resource, feed);
    const marked = cache.get(keyOf(place));
    const live = marked ?? (await member.client.get(resource, feed));
    const own = entries.get(entryKey(place));
    const preexisting = isPreexisting(live, own ?? sharedEntry(member, place)) || undefined;
    const object = {
      ...wanted.object,
      metadata: { ...wanted.object.metadata, namespace: place.namespace || undefined },
    };
    return {
      ...wanted,
      object,
      cache,
      entry: { ...own, ...place, preexisting },
      unmarked: marked ? undefined : live,
    };
  } catch (error) {
    return notApplied(refusalOf(error, wanted.object));
  }
}

function sharedEntry(member: Member, place: AppliedResource): AppliedResource | undefined {
  const key = entryKey(place);
  return member.inventories
    .by("entry", key)
    .flatMap(entriesOf)
    .find((entry) => entryKey(entry) === key);
}

function unserved(work: Work, { feed }: WantedObject): State {
  const isComing = work.wanted.some(
    ({ object }) => object.kind === "CustomResourceDefinition" && takesAlong(object, feed),
  );
  return isComing
    ? progressing("Its CustomResourceDefinition is not served yet.")
    : failed(`The cluster does not serve ${feed.kind} in ${feed.apiVersion}.`);
}

function applyObject(
  member: Member,
  work: Work,
  inventory: AppliedManifestWork,
  { feed, object, hash, cache, entry, unmarked }: Located,
  entries: Map<string, AppliedResource>,
): Promise<Outcome> {
  return member.lock.run(entryKey(entry), async (): Promise<Outcome> => {
    let live = cache.get(keyOf(entry)) ?? unmarked;
    if (!live && entry.ranOnce === hash) return { ...READY, feed, applied: true };

    const holder = work
      .rivalsFor(feed)
      .find(
        (rival) => rival.holder === live?.metadata.annotations?.[ANNOTATION.ownedByDescription],
      );
    if (holder && holder.hash !== hash) {
      const state = holder.isInStep
        ? failed(`${holder.title} delivers it too, with different content.`)
        : progressing(`${holder.title} delivers it too, from another version of its feed.`);
      return { ...state, feed, applied: false };
    }
    const claim: Claim = {
      object,
      hash,
      holder: (holder ?? work).holder,
      work: inventory,
      preexisting: entry.preexisting ?? false,
    };
    try {
      if (!live || !isUpToDate(live, claim))
        live = cache.observe(await member.client.apply(cache.resource, toApply(live, claim)));
    } catch (error) {
      return { ...refusalOf(error, object), feed, applied: false, live };
    }
    entries.set(entryKey(entry), {
      ...entry,
      uid: live.metadata.uid,
      ranOnce: cleansItselfUp(object) ? hash : undefined,
    });
    return { ...healthOf(live), feed, applied: true, live, preexisting: entry.preexisting };
  });
}
