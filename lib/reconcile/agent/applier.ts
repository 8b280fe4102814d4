import pLimit from "p-limit";
import type { Outcome, Report } from "@/lib/engine/delivery/outcome";
import { failed, progressing, READY, type State } from "@/lib/engine/delivery/health";
import { inStages, takesAlong } from "@/lib/engine/delivery/lifecycle";
import { entryKey, isPreexisting } from "@/lib/engine/delivery/ownership";
import type { Next } from "@/lib/kube/work-queue";
import { type AnyObject, keyOf, type Resource } from "@/lib/model/object";
import type { AppliedResource } from "@/lib/model/resources";
import { NotYet } from "../runtime";
import { Ledger } from "./ledger";
import { entryFor, type Member } from "./member";
import { type Located, PAUSED, type Run, settleObject } from "./object";
import { prune } from "./prune";
import { refusalOf } from "./refusal";
import { inventoryName, type WantedObject, type Work } from "./work";

/** Heartbeats and repairs share the member's connections, and must not queue behind all of a large work. */
const PARALLEL_OBJECTS = 16;

/**
 * Brings a member in line with a work. Each object enters the inventory before it is created and
 * leaves it only once it is gone, so a crash at any point loses track of nothing.
 */
export function applyWork(member: Member, work: Work): Promise<Report> {
  return member.singles.during(inventoryName(work.hubHash, work.name), async (read) => {
    const run = { member, work, ledger: new Ledger(member, work), read };
    const limit = pLimit(PARALLEL_OBJECTS);
    await member.heed([]);
    const found = await limit.map(work.wanted, (wanted) => locate(run, wanted));
    const located = found.filter((each) => "entry" in each);
    if (!work.paused)
      for (const { entry } of located) run.ledger.entries.set(entryKey(entry), entry);
    await run.ledger.save();

    const results = new Map<Located, Outcome>();
    for (const stage of inStages(located, ({ feed }) => feed.kind)) {
      await limit.map(stage, async (each) => results.set(each, await settleObject(run, each)));
      await member.heed(stage.flatMap((each) => results.get(each)?.live ?? []));
    }
    const outcomes = found.map((each) => ("entry" in each ? (results.get(each) as Outcome) : each));

    const pruning = await letGo(run, located, outcomes);
    if (work.ending && !work.paused && run.ledger.entries.size === 0) await run.ledger.remove();
    else await run.ledger.close();
    return { outcomes, pruning, kept: unwantedIn(run.ledger, located) };
  });
}

/** When a work should run again, by its other `deadlines` too. Throws if that is as soon as the backoff allows. */
export function nextRun(
  { paused }: Work,
  { outcomes, pruning }: Report,
  deadlines: number[],
): Next {
  const isOpen = outcomes.some(({ applied, waitsUntil }) => !applied && waitsUntil === undefined);
  if (isOpen || (pruning.health !== "Ready" && !paused)) throw new NotYet();
  const due = Math.min(...deadlines, ...outcomes.map(({ waitsUntil = Infinity }) => waitsUntil));
  return due < Infinity ? { afterMs: Math.max(0, due - Date.now()) } : undefined;
}

function unwantedIn(ledger: Ledger, located: Located[]): AppliedResource[] {
  const wanted = new Set(located.map(({ entry }) => entryKey(entry)));
  return [...ledger.entries.values()].filter((entry) => !wanted.has(entryKey(entry)));
}

async function letGo(
  { member, work, ledger }: Run,
  located: Located[],
  outcomes: Outcome[],
): Promise<State> {
  // An old object may be all that still serves, for as long as its successor is refused.
  const isComplete = !work.isIncomplete && outcomes.every(({ applied }) => applied);
  const unwanted = unwantedIn(ledger, located);
  if (unwanted.length === 0 || !isComplete) return READY;
  if (work.paused) return progressing(`${PAUSED} Nothing is removed.`);
  const free = unwanted.filter((entry) => !work.holdsPruning?.(entry));
  const { gone, pruning } = await prune(member, work, ledger.stored, unwanted, free);
  for (const entry of gone) ledger.entries.delete(entryKey(entry));
  const waits = pruning.health === "Ready" && free.length < unwanted.length;
  return waits ? progressing("Some objects go only after its Helm releases.") : pruning;
}

/** An outcome, for an object that has no place in the inventory. */
async function locate(run: Run, asWritten: WantedObject): Promise<Located | Outcome> {
  const { feed } = asWritten;
  const notApplied = (state: State): Outcome => ({ ...state, feed, applied: false });
  try {
    const resource = await run.member.discovery.find(feed);
    if (!resource) return notApplied(unserved(run.work, asWritten));
    if (resource.namespaced && !feed.namespace)
      return notApplied(failed(`A ${feed.kind} needs a namespace, and this one has none.`));

    const place = entryFor(resource, feed);
    const wanted = run.work.tailor?.(asWritten, place) ?? asWritten;
    if (wanted.flaw) return { ...notApplied(failed(wanted.flaw)), obstacle: "IgnoredFields" };
    if (wanted.strategy.type !== "ReadOnly") return await withEntry(run, wanted, resource, place);
    const live = await run.read(resource, place);
    const state = live ? run.member.causes.judge(live) : progressing("It does not exist.");
    return { ...state, feed, applied: true, live, at: place };
  } catch (error) {
    return notApplied(refusalOf(error, asWritten.object));
  }
}

async function withEntry(
  { member, work, ledger, read }: Run,
  wanted: WantedObject,
  resource: Resource,
  place: AppliedResource,
): Promise<Located> {
  const cache = await member.delivered(resource);
  const marked = cache.get(keyOf(place));
  const [own, known] = [ledger.entries.get(entryKey(place)), ledger.known(place)];
  const look = (): Promise<AnyObject | undefined> | undefined => {
    if (wanted.strategy.type === "CreateOnly" || work.paused) return read(resource, place);
    // Most new objects do not exist, and the attempt to create one shows the others.
    return known.length > 0 ? member.client.get(resource, place) : undefined;
  };
  const live = marked ?? (await look());
  const metadata = { ...wanted.object.metadata, namespace: place.namespace || undefined };
  return {
    ...wanted,
    object: { ...wanted.object, metadata },
    cache,
    entry: { ...own, ...place, preexisting: isPreexisting(live, known) || undefined },
    unmarked: marked ? undefined : live,
  };
}

function unserved(work: Work, { feed }: WantedObject): State {
  const isComing = work.wanted.some(
    ({ object }) => object.kind === "CustomResourceDefinition" && takesAlong(object, feed),
  );
  return isComing
    ? progressing("Its CustomResourceDefinition is not served yet.")
    : failed(`The cluster does not serve ${feed.kind} in ${feed.apiVersion}.`);
}
