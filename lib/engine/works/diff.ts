import { conditionOf } from "@/lib/model/conditions";
import { describe, type Feed, feedOf, objectIdentity } from "@/lib/model/feed";
import { formatPath } from "@/lib/model/field-path";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, keyOf } from "@/lib/model/object";
import type { ManifestWork, WaitingRemoval } from "@/lib/model/resources";
import { manifestsOf } from "@/lib/model/work";
import { lastingDrift } from "../delivery/drift";
import { contentHash } from "../delivery/layout";
import { holdsMore, takesAlong } from "../delivery/lifecycle";
import { ignoredIn, leavingAlone, type Strategy } from "../delivery/strategy";
import { claimantsOf, PREEXISTING, whyItStays } from "../diff/claimants";
import { restartsPods } from "../diff/restarts";
import { whyItIsSpared } from "../diff/tenants";
import { identifierIn, strategyIn } from "./identifiers";
import { movesOf } from "./moves";
import { isOrphaned } from "./options";
import { feedOfStatus, reportsOf } from "./standing";

export const WORK_ACTIONS = ["Delete", "Leave", "Create", "Update", "Skip"] as const;

/** What a change of a work does to one object. Skip: its strategy keeps the change from it. */
export interface WorkDiff {
  feed: Feed;
  action: (typeof WORK_ACTIONS)[number];
  note?: string;
  restarts?: boolean;
  before?: AnyObject;
  after?: AnyObject;
}

/** The hub before and after the whole change, and the key of the work's cluster. */
export interface Scene {
  hub: HubState;
  settled: HubState;
  cluster: string;
}

function byIdentity(work: ManifestWork | undefined): Map<string, AnyObject> {
  return new Map(
    (work ? manifestsOf(work) : []).map((each) => [objectIdentity(feedOf(each)), each]),
  );
}

/** `after` is absent for a deletion. Both have the stored status. */
export function diffWork(scene: Scene, before?: ManifestWork, after?: ManifestWork): WorkDiff[] {
  const [old, next] = [byIdentity(before), byIdentity(after)];
  const dropped = [...old].filter(([identity]) => !next.has(identity));
  const going = before ? dropped.map(([, object]) => release(scene, object, before, after)) : [];
  return [
    ...(before ? withHolders(scene, going, before, after) : []),
    ...[...next].flatMap(([identity, object]) => {
      const was = old.get(identity);
      const strategy = strategyIn(after as ManifestWork, feedOf(object));
      if (!before || !was) return creation(object, strategy);
      return update(was, object, strategyIn(before, feedOf(was)), strategy) ?? [];
    }),
  ];
}

/** Either spec can keep it: the new one governs the release, and the old one left it without an owner. */
function release(
  { hub, settled, cluster }: Scene,
  object: AnyObject,
  before: ManifestWork,
  after = before,
): WorkDiff {
  const feed = feedOf(object);
  const common = { feed, before: object };
  const stays = (note: string): WorkDiff => ({ ...common, action: "Leave", note });
  if ([before, after].some((work) => strategyIn(work, feed).type === "ReadOnly"))
    return stays("It is ReadOnly, so Berth never deletes it.");
  if ([before, after].some((work) => isOrphaned(work, identifierIn(before, feed))))
    return stays("The work's deleteOption orphans it.");

  const preexisting = reportsOf(before).get(objectIdentity(feed))?.preexisting;
  const note = whyItStays(settled, cluster, object, preexisting);
  // A change is written gains first, but two works that both gain and drop cannot both be first.
  const swaps = (key: string | undefined): boolean => {
    const { gains, drops } = movesOf(hub.works.get(key ?? ""), settled.works.get(key ?? ""));
    return gains && drops;
  };
  const heirs = claimantsOf(settled, cluster, feed);
  const holders = claimantsOf(hub, cluster, feed).map(({ title }) => title);
  const [heir] = heirs;
  if (
    heir &&
    !preexisting &&
    !holdsMore(feed) &&
    swaps(keyOf(before.metadata)) &&
    heirs.every(({ title, work }) => swaps(work) && !holders.includes(title))
  ) {
    const risk = `${heir.title} takes it up while both works add and drop objects, so it may be deleted and created again. To keep it, apply the additions first.`;
    return { ...common, action: "Delete", note: risk };
  }
  return note ? stays(note) : { ...common, action: "Delete" };
}

/** Settles the fate of each Namespace and CRD together with that of the objects in it. */
function withHolders(
  { settled, cluster }: Scene,
  going: WorkDiff[],
  before: ManifestWork,
  after = before,
): WorkDiff[] {
  // No inventory lists a ReadOnly object, so the agent knows of it only while the spec has its rule.
  const isForgotten = (feed: Feed): boolean =>
    strategyIn(before, feed).type === "ReadOnly" && !isOrphaned(after, identifierIn(before, feed));
  const departures = going.flatMap(({ feed, action, before: object }) =>
    object ? { object, stays: action === "Leave" && !isForgotten(feed) } : [],
  );
  const diffs = going.map((diff): WorkDiff => {
    const doomed = diff.action === "Delete" && diff.before;
    const note = doomed && whyItIsSpared(settled, cluster, doomed, departures);
    return note ? { ...diff, action: "Leave", note } : diff;
  });
  const deleted = diffs.filter(({ action, feed }) => action === "Delete" && holdsMore(feed));
  return diffs.map((diff): WorkDiff => {
    const holder = deleted.find((each) => each.before && takesAlong(each.before, diff.feed));
    return holder && diff.action === "Leave"
      ? { ...diff, action: "Delete", note: `It goes with ${describe(holder.feed)}.` }
      : diff;
  });
}

function creation(object: AnyObject, { type }: Strategy): WorkDiff {
  const common = { feed: feedOf(object), after: object };
  if (type === "ReadOnly") return { ...common, action: "Skip", note: READ_ONLY };
  const note = type === "CreateOnly" ? "CreateOnly: if it exists, it stays as it is." : undefined;
  return { ...common, action: "Create", note };
}

const READ_ONLY = "ReadOnly: Berth watches it, and never writes it.";

function update(
  before: AnyObject,
  after: AnyObject,
  was: Strategy,
  strategy: Strategy,
): WorkDiff | undefined {
  const common = { feed: feedOf(after), before, after };
  const skip = (note: string): WorkDiff => ({ ...common, action: "Skip", note });
  const isSame = contentHash(before) === contentHash(after);
  const startsWriting = holdsBack(was) && !holdsBack(strategy);
  if (startsWriting) {
    const note = `It is no longer ${was.type}, so the live object is made to match the manifest.`;
    return { ...common, action: "Update", note, restarts: restartsPods(before, after) };
  }
  if (was.type === "ReadOnly" && strategy.type === "CreateOnly") return creation(after, strategy);
  if (isSame) return undefined;
  if (strategy.type === "ReadOnly") return skip(READ_ONLY);
  if (strategy.type === "CreateOnly")
    return skip(
      "CreateOnly: the live object stays as it is. The change counts if it is created again.",
    );

  const ignored = ignoredPaths(after, strategy);
  const written = leavingAlone(after, ignored, before);
  const note =
    ignored.length > 0
      ? `Ignored, so left as on the cluster: ${ignored.map(formatPath).join(", ")}.`
      : undefined;
  if (note && contentHash(written) === contentHash(before)) return skip(note);
  return { ...common, action: "Update", note, restarts: restartsPods(before, written) };
}

function holdsBack({ type }: Strategy): boolean {
  return type === "ReadOnly" || type === "CreateOnly";
}

/** Only the reader checks paths. One that was stored with kubectl fails on the member, which says so. */
export function ignoredPaths(object: AnyObject, strategy: Strategy): ReturnType<typeof ignoredIn> {
  try {
    return ignoredIn(object, strategy, "OnSpokePresent");
  } catch {
    return [];
  }
}

/** What a resume ships. The hub keeps no earlier spec, so this goes by the status, without diffs. */
export function diffResumed(scene: Scene, work: ManifestWork): WorkDiff[] {
  const { deletionTimestamp, generation } = work.metadata;
  const reports = reportsOf(work);
  const wanted = byIdentity(work);
  const released = [
    ...(deletionTimestamp
      ? [...wanted.values()].map((object) => release(scene, object, work))
      : []),
    ...(work.status?.waitingRemovals ?? []).map((removal) => releaseDropped(scene, work, removal)),
  ];
  const going = withHolders(scene, released, work);
  if (deletionTimestamp) return going;

  const coming = [...wanted].flatMap(([identity, object]): WorkDiff[] => {
    const strategy = strategyIn(work, feedOf(object));
    const report = reports.get(identity);
    if (strategy.type === "ReadOnly") return [];
    if (conditionOf(report, "Available")?.status !== "True") return [creation(object, strategy)];
    const isTaken =
      conditionOf(report, "Applied")?.status === "True" &&
      conditionOf(work.status, "Applied")?.observedGeneration === generation;
    const drift = lastingDrift(report);
    if (holdsBack(strategy) || (isTaken && !drift)) return [];
    const note = drift ? `${drift} That is undone.` : "It is made to match this manifest.";
    return [{ feed: feedOf(object), action: "Update", note, after: object }];
  });
  return [...going, ...coming];
}

/** Its manifest has gone from the hub, and with it the answer to whether it asks to be pruned. */
function releaseDropped(scene: Scene, work: ManifestWork, removal: WaitingRemoval): WorkDiff {
  const feed = feedOfStatus({ resourceMeta: removal });
  const { apiVersion, kind, name, namespace } = feed;
  const before = { apiVersion, kind, metadata: { name, namespace } };
  if (removal.preexisting) return { feed, action: "Leave", note: PREEXISTING, before };
  const metadata = { name, namespace, annotations: { [ANNOTATION.prune]: "true" } };
  const { action, note } = release(scene, { apiVersion, kind, metadata }, work);
  const unsure = `Only if it has the annotation ${ANNOTATION.prune}: "true".`;
  return { feed, action, note: note ?? (holdsMore(feed) ? unsure : undefined), before };
}
