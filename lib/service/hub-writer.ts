import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import {
  deletionSignature,
  HUB_NOTES,
  signed,
  stamped,
  stampedPatch,
  writtenPart,
} from "@/lib/engine/authorship";
import { changesHub, type HubWrite, isOverrideTable, turnOf } from "@/lib/engine/intent/writes";
import { isKubeError } from "@/lib/kube/errors";
import { namespaces, secrets } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { describe } from "@/lib/model/feed";
import { TABLES } from "@/lib/model/hub-state";
import { type AnyObject, type Resource, withAnnotations } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import { InputError } from "@/lib/model/source";
import type { Context } from "./context";
import { refusal, toApiError } from "./failures";
import { issuesOf } from "./feed-check";
import { whileHeld } from "./holding";

const PARALLEL_WRITES = 16;
const MOST_TRIES = 12;
const RETRY_STEP_MS = 50;

/** Brings the objects that some writes are about up to date in the cache, which may lag the hub. */
export async function refresh({ fleet }: Context, writes: HubWrite[]): Promise<void> {
  await pLimit(PARALLEL_WRITES).map(writes, async ({ table, before, after }) => {
    const cache = fleet.cache(table);
    if (cache.isForeign) {
      const { kind } = cache.resource;
      throw refusal(
        "BadRequest",
        `Another system serves ${kind}s on this hub, so Berth leaves them alone.`,
      );
    }
    const place = (before ?? after)?.metadata;
    const live = place && (await fleet.hub.get(cache.resource, place));
    if (live) cache.observe(live);
    else if (before) cache.forget(before);
  });
}

/** Makes writes as the caller. A dry run of them all comes first, so that a refusal writes nothing. */
export async function commit(
  context: Context,
  all: HubWrite[],
  affected: Subscription[],
): Promise<void> {
  const writes = all.filter(changesHub);
  const missing = await missingNamespaces(context, writes);
  const createNamespaces = (dryRun: boolean): Promise<unknown> =>
    Promise.all(
      missing.map((name) =>
        context.caller.hub.apply(
          namespaces,
          { apiVersion: "v1", kind: "Namespace", metadata: { name } },
          { dryRun },
        ),
      ),
    );

  await createNamespaces(true);
  await pLimit(PARALLEL_WRITES).map(writes, (write) => tryOut(context, write, missing));
  await createNamespaces(false);
  await whileHeld(context, affected, writes, (hold) =>
    performAll(
      context,
      writes.map((write) => holding(write, hold)),
    ),
  );
}

function holding(write: HubWrite, hold: Record<string, string>): HubWrite {
  const { table, after } = write;
  return table === "subscriptions" && after
    ? { ...write, after: withAnnotations(after, hold) }
    : write;
}

async function performAll(context: Context, writes: HubWrite[]): Promise<void> {
  let done = 0;
  for (const batch of inBatches(writes)) {
    const outcomes = await Promise.allSettled(batch.map((write) => perform(context, write, false)));
    done += outcomes.filter(({ status }) => status === "fulfilled").length;
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (!failure) continue;
    const { code, message } = toApiError(failure.reason);
    throw refusal(
      code,
      `${message} (${done} of ${writes.length} objects were written. Applying again finishes the change.)`,
    );
  }
}

/** Neighbours of one kind and turn may overtake each other. */
function inBatches(writes: HubWrite[]): HubWrite[][] {
  const batches: HubWrite[][] = [];
  for (const write of writes) {
    const last = batches.at(-1) ?? [];
    const joins = last[0]?.table === write.table && turnOf(last[0]) === turnOf(write);
    if (joins && last.length < PARALLEL_WRITES) last.push(write);
    else batches.push([write]);
  }
  return batches;
}

async function missingNamespaces({ caller }: Context, writes: HubWrite[]): Promise<string[]> {
  const names = [
    ...new Set(
      writes.flatMap(
        ({ action, after }) => (action === "Create" && after?.metadata.namespace) || [],
      ),
    ),
  ];
  const exists = await pLimit(PARALLEL_WRITES).map(names, (name) =>
    // Someone who may not look at namespaces could not create one either.
    caller.hub
      .get(namespaces, { name })
      .then(Boolean, (error: unknown) => isKubeError(error, 403) || Promise.reject(error as Error)),
  );
  return names.filter((_, index) => !exists[index]);
}

async function tryOut(context: Context, write: HubWrite, missing: string[]): Promise<void> {
  const { after, input } = write;
  // A dry run needs a namespace that exists, and the object's schema is the same in any.
  const elsewhere = after &&
    missing.includes(after.metadata.namespace ?? "") && {
      ...after,
      metadata: { ...after.metadata, namespace: "default" },
    };
  try {
    await perform(context, elsewhere ? { ...write, after: elsewhere, secrets: [] } : write, true);
  } catch (error) {
    if (elsewhere && isKubeError(error, 403, 409)) return;
    throw input && isKubeError(error, 400, 422) ? new InputError(issuesOf(input, error)) : error;
  }
}

async function perform(context: Context, write: HubWrite, dryRun: boolean): Promise<void> {
  const { fleet, caller } = context;
  const { table, before, after, annotations } = write;
  const resource = TABLES[table].resource as Resource;
  for (const secret of write.secrets ?? []) {
    // The time makes this a change even if the Secret exists, which keeps the sweeper off it.
    const metadata = {
      ...secret.metadata,
      annotations: { "berth.dev/stored": new Date().toISOString() },
    };
    // Berth stores it, since a user who could patch Secrets there could read every team's.
    const stored = await fleet.hub.apply(secrets, { ...secret, metadata }, { dryRun });
    if (!dryRun) fleet.state.secrets.observe(stored);
  }
  if (before && annotations) {
    const patch = stampedPatch(before, annotations, caller.name, Date.now());
    const marked = await caller.hub.mergePatch(resource, before.metadata, patch, { dryRun });
    if (!dryRun) fleet.cache(table).observe(marked);
    return;
  }
  const options = { dryRun, strict: true };
  const own = (object: AnyObject): AnyObject =>
    stamped(signed(object, caller.name), caller.name, Date.now());
  const result = before
    ? await unlessEdited(context, write, before, (live) =>
        after
          ? caller.hub.replace(resource, own(over(live, after)), options)
          : remove(context, write, live, dryRun),
      )
    : after && (await caller.hub.create(resource, own(after), options));
  if (result && !dryRun) fleet.cache(table).observe(result);
}

/** What the user wrote replaces what was there. What controllers keep on the object stays. */
function over(
  { metadata: { resourceVersion, finalizers, ownerReferences, annotations: old = {} } }: AnyObject,
  after: AnyObject,
): AnyObject {
  const notes = Object.entries(old).filter(([key]) => HUB_NOTES.includes(key));
  const annotations = { ...after.metadata.annotations, ...Object.fromEntries(notes) };
  return {
    ...after,
    metadata: { ...after.metadata, annotations, resourceVersion, finalizers, ownerReferences },
  };
}

async function remove(
  { fleet, caller }: Context,
  { table }: HubWrite,
  live: AnyObject,
  dryRun: boolean,
): Promise<AnyObject | undefined> {
  const resource = TABLES[table].resource as Resource;
  const marked = withAnnotations(live, deletionSignature(caller.name));
  // Teams may replace an override, but not patch one.
  const sign = (): Promise<AnyObject> => caller.hub.replace(resource, marked, { dryRun });
  // Admission may want the signature first, so for an override the dry run ends with that.
  if (dryRun && isOverrideTable(table)) return void (await sign());
  // Whoever may only delete does so unsigned.
  const doomed = dryRun
    ? live
    : await sign().then(
        (stored) => fleet.cache(table).observe(stored),
        (error: unknown) => (isKubeError(error, 403) ? live : Promise.reject(error as Error)),
      );
  const { uid, resourceVersion } = doomed.metadata;
  await caller.hub.delete(resource, live.metadata, {
    preconditions: { uid, resourceVersion },
    dryRun,
  });
  if (dryRun) return undefined;
  const lingering = await fleet.hub.get(resource, live.metadata);
  if (!lingering) fleet.cache(table).forget(doomed);
  return lingering;
}

/** A status write also causes a conflict. It is worth another try; somebody's edit is not. */
async function unlessEdited<T>(
  { fleet }: Context,
  { table, subject }: HubWrite,
  before: AnyObject,
  act: (live: AnyObject) => Promise<T>,
): Promise<T> {
  let live = before;
  for (let tries = 1; ; tries++) {
    try {
      return await act(live);
    } catch (error) {
      if (!isKubeError(error, 409)) throw error;
      if (tries === MOST_TRIES)
        throw refusal("Stale", `${describe(subject)} keeps changing: ${messageOf(error)}`);
    }
    // While an app rolls out, its status changes in bursts that can outlast several quick tries.
    await sleep((tries - 1) * RETRY_STEP_MS);
    const latest = await fleet.hub.get(TABLES[table].resource as Resource, before.metadata);
    if (!latest || !sameJson(writtenPart(latest), writtenPart(before))) {
      throw refusal("Stale", `${describe(subject)} was changed by someone else just now.`);
    }
    live = latest;
  }
}
