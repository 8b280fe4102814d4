import { progressing, READY, type State, worst } from "@/lib/engine/delivery/health";
import { holdsMore, inStages, takesAlong } from "@/lib/engine/delivery/lifecycle";
import { decideRelease, entryKey, releasePatch } from "@/lib/engine/delivery/ownership";
import { releaseOwning } from "@/lib/engine/helm/marks";
import { describe } from "@/lib/model/feed";
import type { AnyObject, Resource } from "@/lib/model/object";
import type { AppliedManifestWork, AppliedResource } from "@/lib/model/resources";
import { releaseEntryKey } from "./helm/inventory";
import { entriesOf, feedFor, type Member } from "./member";
import { refusalOf } from "./refusal";
import type { Work } from "./work";

/**
 * Lets go of objects, in the reverse order of their creation. A stage must be gone before the next
 * begins: a custom object's finalizer needs its operator to be still running.
 */
export async function prune(
  member: Member,
  work: Work,
  inventory: AppliedManifestWork,
  unwanted: AppliedResource[],
): Promise<{ gone: AppliedResource[]; pruning: State }> {
  const gone: AppliedResource[] = [];
  const clearance = unwanted.length > 0 ? await work.clearance() : READY;
  if (clearance.health !== "Ready") return { gone, pruning: clearance };
  for (const stage of inStages(unwanted, ({ kind = "" }) => kind).reverse()) {
    const states = await Promise.all(
      stage.map(async (entry) => {
        const state = await member.lock
          .run(entryKey(entry), () => release(member, work, inventory, entry))
          .catch((error: unknown) => refusalOf(error));
        if (state.health === "Ready") gone.push(entry);
        return { ...state, message: `${describe(feedFor(entry))}: ${state.message}` };
      }),
    );
    const pruning = worst(states);
    if (pruning.health !== "Ready") return { gone, pruning };
  }
  return { gone, pruning: READY };
}

function whileDeleting({ metadata: { finalizers = [] } }: AnyObject): State {
  const wait =
    finalizers.length > 0 ? `, and waits for the finalizer ${finalizers.join(", ")}` : "";
  return progressing(`It is being deleted${wait}.`);
}

/** Ready once the inventory need no longer list the object. */
async function release(
  member: Member,
  work: Work,
  inventory: AppliedManifestWork,
  entry: AppliedResource,
): Promise<State> {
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

  const others = {
    wantIt: rivals.length > 0,
    liveInIt: holdsMore(live) && isInhabited(member, work, inventory, live),
  };
  const decision = decideRelease(
    live,
    inventory,
    others,
    work.orphans?.(entry) || isInRelease(member, live),
  );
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
