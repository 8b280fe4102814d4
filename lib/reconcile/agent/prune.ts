import { progressing, READY, type State, worst } from "@/lib/engine/delivery/health";
import { encloses, holdsMore, inStages, takesAlong } from "@/lib/engine/delivery/lifecycle";
import {
  decideRelease,
  entryKey,
  looksDelivered,
  type Release,
  releasePatch,
} from "@/lib/engine/delivery/ownership";
import { releaseOwning } from "@/lib/engine/helm/marks";
import { remember } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import type { AnyObject, Resource } from "@/lib/model/object";
import type { AppliedManifestWork, AppliedResource } from "@/lib/model/resources";
import { releaseEntryKey } from "./helm/inventory";
import { entriesOf, entryFor, feedFor, type Member } from "./member";
import { refusalOf } from "./refusal";
import { hasTenants } from "./tenants";
import type { Work } from "./work";

/** One pass over what a work no longer wants. */
interface Pass {
  member: Member;
  work: Work;
  inventory: AppliedManifestWork;
  /** The Namespaces and CRDs among it. */
  holders: AppliedResource[];
  /** Those that have been let go of ahead of their turn, for the sake of something in them. */
  spared: Map<AppliedResource, Promise<State>>;
}

/**
 * Lets go of the `free` ones among the unwanted objects, in the reverse order of their creation. A stage
 * must be gone before the next begins: a custom object's finalizer needs its operator to be still running.
 */
export async function prune(
  member: Member,
  work: Work,
  inventory: AppliedManifestWork,
  unwanted: AppliedResource[],
  free: AppliedResource[],
): Promise<{ gone: AppliedResource[]; pruning: State }> {
  const gone: AppliedResource[] = [];
  const clearance = free.length > 0 ? await work.clearance() : READY;
  if (clearance.health !== "Ready") return { gone, pruning: clearance };
  const holders = unwanted.filter((entry) => holdsMore(feedFor(entry)));
  const pass: Pass = { member, work, inventory, holders, spared: new Map() };
  for (const stage of inStages(free, ({ kind = "" }) => kind).reverse()) {
    const states = await Promise.all(
      stage.map(async (entry) => {
        const state = await (pass.spared.get(entry) ?? releaseInTurn(pass, entry));
        if (state.health === "Ready") gone.push(entry);
        return state;
      }),
    );
    const pruning = worst(states);
    if (pruning.health !== "Ready") return { gone, pruning };
  }
  return { gone, pruning: READY };
}

async function releaseInTurn(pass: Pass, entry: AppliedResource): Promise<State> {
  const state = await pass.member.lock
    .run(entryKey(entry), () => release(pass, entry))
    .catch((error: unknown) => refusalOf(error));
  return { ...state, message: `${describe(feedFor(entry))}: ${state.message}` };
}

/**
 * Gives up the right to delete an object's Namespace and CRD, before the object is left behind. The
 * member then holds that decision, so it stands after a retry or a crash.
 */
async function spareHolders(pass: Pass, tenant: AppliedResource): Promise<State> {
  const states = pass.holders
    .filter((holder) => encloses(holder, tenant))
    .map((holder) => remember(pass.spared, holder, () => releaseInTurn(pass, holder)));
  return worst(await Promise.all(states));
}

function whileDeleting({ metadata: { finalizers = [] } }: AnyObject): State {
  const wait =
    finalizers.length > 0 ? `, and waits for the finalizer ${finalizers.join(", ")}` : "";
  return progressing(`It is being deleted${wait}.`);
}

/** Ready once the inventory need no longer list the object. */
async function release(pass: Pass, entry: AppliedResource): Promise<State> {
  const { member, work, inventory } = pass;
  const feed = feedFor(entry);
  const resource: Resource = {
    ...feed,
    plural: entry.resource,
    namespaced: entry.namespace !== "",
  };
  const live = await member.client.get(resource, feed);
  if (!live) return READY;

  // Only an inventory can pass on that Berth created the object, so the next user must list it first.
  const rivals = work.rivalsFor(feed, entry);
  const listedBy = new Set(
    member.inventories.by("entry", entryKey(entry)).map(({ metadata }) => metadata.name),
  );
  const late = rivals.find((rival) => !listedBy.has(rival.inventory));
  if (late) return progressing(`Waiting for ${late.title} to take it over.`);

  const decision = await decide(pass, entry, live, rivals.length > 0);
  if (decision === "Leave" && !live.metadata.deletionTimestamp) {
    const sparing = await spareHolders(pass, entry);
    if (sparing.health !== "Ready") return sparing;
  }
  if (decision !== "Delete") {
    const cache = await member.delivered(resource);
    const released = await member.client.mergePatch(
      resource,
      feed,
      releasePatch(
        live,
        inventory,
        decision,
        rivals[0] && member.inventories.get(rivals[0].inventory),
      ),
    );
    if (decision === "Share") cache.observe(released);
    else cache.forget(released);
    return READY;
  }
  if (live.metadata.deletionTimestamp) return whileDeleting(live);
  await member.client.delete(resource, feed, { preconditions: { uid: live.metadata.uid } });
  const lingering = await member.client.get(resource, feed);
  return lingering ? whileDeleting(lingering) : READY;
}

async function decide(
  { member, work, inventory, spared }: Pass,
  entry: AppliedResource,
  live: AnyObject,
  wantIt: boolean,
): Promise<Release> {
  const isHolder = holdsMore(live);
  const liveInIt = isHolder && (spared.has(entry) || isInhabited(member, work, inventory, live));
  const isOrphaned = work.orphans?.(entry) || isInRelease(member, live);
  const decision = decideRelease(live, inventory, { wantIt, liveInIt }, isOrphaned);
  // A look inside takes many requests, so it is the last thing before a deletion.
  const isDoomed = decision === "Delete" && isHolder && !live.metadata.deletionTimestamp;
  const stays = (object: AnyObject, resource: Resource): boolean =>
    looksDelivered(object) || Boolean(work.orphans?.(entryFor(resource, object.metadata)));
  return isDoomed && (await hasTenants(member, live, stays)) ? "Leave" : decision;
}

/** A chart that Berth delivers has taken it over. */
function isInRelease(member: Member, live: AnyObject): boolean {
  const release = releaseOwning(live);
  return (
    release !== undefined && member.inventories.by("entry", releaseEntryKey(release)).length > 0
  );
}

/** Whether a Namespace or a CRD still holds objects that this or another work wants. */
function isInhabited(
  member: Member,
  work: Work,
  own: AppliedManifestWork,
  live: AnyObject,
): boolean {
  const others = member.inventories
    .all()
    .filter(({ metadata }) => metadata.uid !== own.metadata.uid);
  const feeds = [...work.wanted.map(({ feed }) => feed), ...others.flatMap(entriesOf).map(feedFor)];
  return feeds.some((feed) => takesAlong(live, feed));
}
