import { setTimeout as sleep } from "node:timers/promises";
import {
  changedAt,
  changeTo,
  decisionIn,
  deletionOf,
  disappearanceOf,
  orderIn,
  restorerOf,
  sourceOf,
  type Version,
} from "@/lib/engine/activity";
import type { Fleet } from "@/lib/fleet/fleet";
import { remove } from "@/lib/kube/cached-writes";
import type { WorkQueue } from "@/lib/kube/work-queue";
import { sum } from "@/lib/model/collections";
import { TABLE_NAMES, TABLES, type TableName } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject, KubeObject } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";
import { NotYet, queueFor, type Runtime, whenFresh } from "../runtime";
import { isBookkeeping } from "./status-change";

/** The hub may store a character as six bytes, and takes 1.5 MiB. A record that it refused would end the log. */
const RECORD = { entries: 200, characters: 150_000 };
/** The changes of a burst share a record, so that logging them does not double the writes. */
const PAUSE_MS = 500;
const SIGHTING_SIZE = 200;

const WRITTEN = TABLE_NAMES.filter((name) => kinds.hubKindOf(TABLES[name].resource)?.userWritten);
const SOURCES: TableName[] = [...WRITTEN, "hubs", "approvals", "rolloutActions"];
const NEVER_CHANGE: string[] = [kinds.approvals.kind, kinds.rolloutActions.kind];

/** One version of an object, or the last entry about one that is gone. */
type Sighting = ((Version & { isGone?: boolean }) | { missed: kinds.ActivityEntry }) & {
  size?: number;
};

/** Keeps the log of who did what. */
export class ActivityRecorder {
  /** Every version is kept until it is on record, since each may have another author. */
  private readonly pending: Sighting[] = [];
  /** The sum of their sizes. */
  private backlog = 0;
  private isSurveyDue = false;
  private readonly fleet: Fleet;
  private readonly queue: WorkQueue;

  constructor(private readonly runtime: Runtime) {
    this.fleet = runtime.fleet;
    this.queue = queueFor(runtime, "activity", () => this.record(), { concurrency: 1 });
    for (const table of SOURCES)
      this.fleet.cache(table).onChange((now, before) => this.note(now, before), runtime.signal);
    whenFresh(runtime, () => {
      this.isSurveyDue = true;
      this.queue.add("all");
    });
  }

  private note(now?: KubeObject, before?: KubeObject): void {
    if (isBookkeeping(now, before)) return;
    this.queue.add("all");
    // An object's present version is in the caches anyway. Only the one before takes memory here.
    const size = JSON.stringify(before ?? {}).length + SIGHTING_SIZE;
    if (this.backlog + size > this.runtime.settings.activityBacklog) return this.overflow();
    this.backlog += size;
    const versions = { object: now ?? before, before } as Version;
    this.pending.push({ ...versions, isGone: !now, size });
  }

  /** The change is left to a survey, as if Berth had not been running. */
  private overflow(): void {
    if (!this.isSurveyDue)
      this.runtime.log.warn(
        { controller: "activity" },
        "The log is far behind. Until it has caught up, an object's changes are logged as one.",
      );
    this.isSurveyDue = true;
  }

  private async record(): Promise<void> {
    const { activity } = this.fleet;
    if (!this.fleet.fresh || !activity.fresh) throw new NotYet();
    while (this.pending.length > 0 || this.survey()) {
      const { entries, count } = this.nextEntries();
      const isAll = count === this.pending.length;
      if (entries.length > 0) await this.append(entries);
      this.backlog -= sum(this.pending.splice(0, count).map(({ size = 0 }) => size));
      // What came during the write has asked for another run, and gathers until then.
      if (isAll && this.pending.length > 0) break;
    }
    await this.forgetOldest();
    await sleep(PAUSE_MS, undefined, { ref: false });
  }

  /** Finds what happened while nobody was recording. True if there may be something. */
  private survey(): boolean {
    if (!this.isSurveyDue) return false;
    this.isSurveyDue = false;
    const objects = SOURCES.flatMap((table) => this.fleet.cache(table).all()) as AnyObject[];
    const present = new Set(objects.map(sourceOf));
    const { entries, since } = logOf(this.fleet);
    const latest = new Map(entries.map((entry) => [entry.source, entry]));
    for (const object of objects.sort((a, b) => changedAt(a) - changedAt(b)))
      // Without an entry, an old object's was dropped for its age.
      if (latest.has(sourceOf(object)) || changedAt(object) > since) this.pending.push({ object });
    for (const [source, missed] of latest)
      if (missed.marks && !present.has(source)) this.pending.push({ missed });
    return this.pending.length > 0;
  }

  /** As many as fit into a record, and how many sightings they settle. */
  private nextEntries(): { entries: kinds.ActivityEntry[]; count: number } {
    const entries: kinds.ActivityEntry[] = [];
    let [count, characters] = [0, 0];
    for (const sighting of this.pending) {
      if (entries.length === RECORD.entries || characters > RECORD.characters) break;
      count++;
      const source = "missed" in sighting ? sighting.missed.source : sourceOf(sighting.object);
      const stored = this.fleet.activity.by("source", source).sort(bySequence).at(-1);
      const latest = [...(stored?.spec.entries ?? []), ...entries].findLast(
        (each) => each.source === source,
      );
      const entry = this.entryFor(sighting, latest);
      if (!entry) continue;
      entries.push(entry);
      characters += JSON.stringify(entry).length;
    }
    return { entries, count };
  }

  private entryFor(
    sighting: Sighting,
    latest?: kinds.ActivityEntry,
  ): kinds.ActivityEntry | undefined {
    if ("missed" in sighting) return latest?.marks && disappearanceOf(sighting.missed, Date.now());
    const { object, isGone } = sighting;
    const { state } = this.fleet;
    if (!NEVER_CHANGE.includes(object.kind))
      return isGone
        ? deletionOf(object, latest, Date.now())
        : changeTo(state, sighting, latest, Date.now());
    // A decision that comes back from a backup is not made again.
    if (isGone || latest?.time === object.metadata.creationTimestamp || restorerOf(state, object))
      return undefined;
    return object.kind === kinds.approvals.kind
      ? decisionIn(state, object as KubeObject as kinds.Approval)
      : orderIn(state, object as KubeObject as kinds.RolloutAction);
  }

  /** Of two recorders, the second fails on the name, and starts again from what the first wrote. */
  private async append(entries: kinds.ActivityEntry[]): Promise<void> {
    const { activity, hub } = this.fleet;
    const sequence = (activity.derived(inOrder).at(-1)?.spec.sequence ?? 0) + 1;
    const { apiVersion, kind } = kinds.activityRecords;
    const metadata = {
      namespace: RESERVED_NAMESPACE,
      name: `activity-${String(sequence).padStart(10, "0")}`,
    };
    const record = { apiVersion, kind, metadata, spec: { sequence, entries } };
    activity.observe(await hub.create(kinds.activityRecords, record, { strict: false }));
  }

  private async forgetOldest(): Promise<void> {
    const records = this.fleet.activity.derived(inOrder);
    let kept = sum(records.map(({ spec }) => spec.entries.length));
    for (const record of records) {
      kept -= record.spec.entries.length;
      if (kept < this.runtime.settings.activityEntries) return;
      await remove(this.fleet.activity, record);
    }
  }
}

function bySequence(a: kinds.ActivityRecord, b: kinds.ActivityRecord): number {
  return a.spec.sequence - b.spec.sequence;
}

function inOrder(records: kinds.ActivityRecord[]): kinds.ActivityRecord[] {
  return records.sort(bySequence);
}

/** `since`: the time from which the log is whole. */
function logOf({ activity }: Fleet): { entries: kinds.ActivityEntry[]; since: number } {
  const records = activity.derived(inOrder);
  const [first] = records;
  const since =
    first && first.spec.sequence > 1 ? Date.parse(first.metadata.creationTimestamp ?? "") : 0;
  return { entries: records.flatMap(({ spec }) => spec.entries), since };
}
