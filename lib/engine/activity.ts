import { digest, sameJson } from "@/lib/model/digest";
import { editTimesOf } from "@/lib/model/edit-times";
import { type Feed, feedOf, isKubeObject, pickFeed } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { APPS } from "@/lib/model/kinds/define";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { type AnyObject, dig, keyOf, type KubeObject, parseKey } from "@/lib/model/object";
import type * as kinds from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import { authorOf, deleterOf, stamperOf, writtenPart } from "./authorship";

/*
 * The log is read off the hub's objects, so it covers every tool, and nobody can leave an entry out.
 * Each entry keeps some marks of its source. A source whose marks differ has changed since.
 */

type Entry = kinds.ActivityEntry;
type Marks = NonNullable<Entry["marks"]>;
type Deed = Pick<Entry, "action" | "detail">;

export function sourceOf({ kind, metadata }: KubeObject): string {
  return `${kind}/${keyOf(metadata)}`;
}

/** An entry that the hub refused would hold up all later ones, so nothing goes in as a user wrote it. */
function short(text: unknown): string {
  return String(text ?? "").slice(0, 320);
}

function plainFeed({ apiVersion, kind, namespace, name }: Feed): Feed {
  return pickFeed({
    apiVersion: short(apiVersion),
    kind: short(kind),
    namespace: short(namespace),
    name: short(name),
  });
}

/** No mark is a hash of a spec, which may hold secret data. */
function marksOf(object: AnyObject): Marks {
  const { annotations = {}, generation, creationTimestamp } = object.metadata;
  const { labels, annotations: own } = writtenPart({ ...object, kind: "" }).metadata;
  // Berth gives a cluster these two by itself.
  const { [LABEL.clusterId]: id, [LABEL.clusterName]: name, ...chosen } = labels ?? {};
  const marks = {
    version: digest([creationTimestamp, generation, chosen, own ?? {}]),
    stamp: annotations[ANNOTATION.changedBy],
    paused: annotations[ANNOTATION.paused],
    maintenance: annotations[ANNOTATION.maintenance],
    rebalance: annotations[ANNOTATION.rebalance],
    restores: annotations[ANNOTATION.restores],
  };
  return Object.fromEntries(
    Object.entries(marks).flatMap(([mark, value]) => (value ? [[mark, short(value)]] : [])),
  );
}

const MAINTENANCE = new Map<unknown, Entry["action"]>([
  ["cordoned", "Cordoned"],
  ["draining", "Drained"],
]);

function deedBetween(before: Marks | undefined, now: Marks): Deed | undefined {
  if (!before) return { action: "Applied" };
  const differs = (mark: string): boolean => before[mark] !== now[mark];
  if (now.restores && differs("restores"))
    return { action: "RolledBack", detail: `To revision ${parseInt(now.restores)}.` };
  if (!differs("version")) return undefined;
  if ((before.paused === "true") !== (now.paused === "true"))
    return { action: now.paused === "true" ? "Paused" : "Resumed" };
  if (differs("maintenance")) return { action: MAINTENANCE.get(now.maintenance) ?? "Uncordoned" };
  return { action: now.rebalance && differs("rebalance") ? "Rebalanced" : "Applied" };
}

function subjectOf(object: AnyObject): Pick<Entry, "object" | "feed"> {
  const { template } = object;
  const patched = dig(object, "spec", "feed") as Feed | undefined;
  return {
    object: plainFeed(feedOf(isKubeObject(template) ? template : object)),
    feed: patched && plainFeed(patched),
  };
}

/** A stamp that was there before is about an earlier change. */
function editorOf(object: AnyObject, before: Marks | undefined, now: Marks): string | undefined {
  if (!now.stamp) return before ? undefined : authorOf(object);
  return now.stamp === before?.stamp ? undefined : stamperOf(object);
}

/** What has been done to an object that users write, since `latest`. */
export function changeTo(
  object: AnyObject,
  latest: Entry | undefined,
  now: number,
): Entry | undefined {
  if (object.metadata.deletionTimestamp) return deletionOf(object, latest, now);
  const marks = marksOf(object);
  const deed = deedBetween(latest?.marks, marks);
  if (!deed || sameJson(marks, latest?.marks)) return undefined;
  const time = timestamp(editTimesOf(object)?.any || now);
  const user = editorOf(object, latest?.marks, marks);
  return { time, user, ...deed, ...subjectOf(object), source: sourceOf(object), marks };
}

/** `object` is as it was last seen. */
export function deletionOf(
  object: AnyObject,
  latest: Entry | undefined,
  now: number,
): Entry | undefined {
  if (latest?.action === "Deleted") return undefined;
  const time = object.metadata.deletionTimestamp ?? timestamp(now);
  return {
    time,
    user: deleterOf(object),
    action: "Deleted",
    ...subjectOf(object),
    source: sourceOf(object),
  };
}

/** For an object that went while Berth was not looking. */
export function disappearanceOf({ object, feed, source }: Entry, now: number): Entry {
  const detail = "While Berth was not running, at some time before this.";
  return { time: timestamp(now), action: "Deleted", object, feed, detail, source };
}

const ORDERS = { Pause: "Paused", Resume: "Resumed", Abort: "Aborted", Skip: "Skipped" } as const;

function sentences(...parts: unknown[]): string | undefined {
  return parts.filter(Boolean).join(" ").slice(0, 2500) || undefined;
}

function rolloutSubject(state: HubState, key: string): { object: Feed; sequence?: number } {
  const { namespace, name } = parseKey(key);
  const spec = state.subscriptionRevisions.get(key)?.spec;
  const object = plainFeed({
    apiVersion: APPS,
    kind: "Subscription",
    namespace,
    name: spec?.subscription ?? name,
  });
  return { object, sequence: spec?.sequence };
}

function once(source: KubeObject): Pick<Entry, "time" | "source"> {
  return { time: source.metadata.creationTimestamp ?? "", source: sourceOf(source) };
}

export function orderIn(state: HubState, order: kinds.RolloutAction): Entry {
  const { revision, action, user, cluster, reason } = order.spec;
  const { object, sequence } = rolloutSubject(state, keyOf({ ...order.metadata, name: revision }));
  const rollout = `${sequence ? `Rollout of revision ${sequence}` : "Rollout"}${cluster ? `, on ${cluster}` : ""}.`;
  return {
    ...once(order),
    user,
    action: ORDERS[action],
    object,
    detail: sentences(rollout, reason),
  };
}

export function decisionIn(state: HubState, approval: kinds.Approval): Entry {
  const { revision, stage, decision, approver, clusters, reason } = approval.spec;
  const decided = { ...once(approval), user: approver, action: decision };
  if (stage) {
    const { object, sequence } = rolloutSubject(state, revision);
    const gate = `Stage ${stage}${sequence ? ` of revision ${sequence}` : ""}.`;
    return { ...decided, object, detail: sentences(gate, reason) };
  }
  const spec = state.overrideRevisions.get(reserved(revision))?.spec;
  if (!spec)
    return { ...decided, object: feedOf(approval), detail: sentences(`${revision}.`, reason) };
  const scope =
    clusters && `For ${clusters.length === 1 ? clusters[0] : `${clusters.length} clusters`}.`;
  return {
    ...decided,
    object: pickFeed({ apiVersion: APPS, ...spec.override }),
    feed: spec.content.feed && plainFeed(spec.content.feed),
    detail: sentences(`Revision ${spec.sequence}.`, scope, reason),
  };
}
