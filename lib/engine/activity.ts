import { digest } from "@/lib/model/digest";
import { editTimesOf } from "@/lib/model/edit-times";
import { type Feed, feedOf, isKubeObject, pickFeed } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { APPS } from "@/lib/model/kinds/define";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { type AnyObject, dig, keyOf, type KubeObject, parseKey } from "@/lib/model/object";
import type * as kinds from "@/lib/model/resources";
import { HUB_NAME, hubs } from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import { authorOf, deleterOf, stamperOf, writtenPart } from "./authorship";
import { PAST_TENSE } from "./rollout/orders";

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
    content: digest([creationTimestamp, generation]),
    policy: object.kind === hubs.kind && dig(object, "spec", "approvalPolicy"),
    leaving: annotations[ANNOTATION.leaving],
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

function switchBetween(before: Marks, now: Marks): Entry["action"] | undefined {
  if ((before.paused === "true") !== (now.paused === "true"))
    return now.paused === "true" ? "Paused" : "Resumed";
  if (before.maintenance !== now.maintenance)
    return MAINTENANCE.get(now.maintenance) ?? "Uncordoned";
  return now.rebalance && before.rebalance !== now.rebalance ? "Rebalanced" : undefined;
}

function deedBetween(before: Marks | undefined, now: Marks): Deed | undefined {
  if (!before) return { action: "Applied" };
  const differs = (mark: string): boolean => before[mark] !== now[mark];
  if (now.restores && differs("restores"))
    return { action: "RolledBack", detail: `To revision ${parseInt(now.restores)}.` };
  if (!differs("version")) return undefined;
  const action = switchBetween(before, now);
  // An edit must not pass for the pause that came with it.
  if (action && !differs("content")) return { action };
  const detail = sentences(
    differs("policy") && `The approval policy is ${now.policy}.`,
    differs("leaving") && (now.leaving ? "It leaves once its workloads are removed." : "It stays."),
    action && `Also ${action.toLowerCase()}.`,
  );
  return { action: "Applied", detail };
}

function subjectOf(object: AnyObject): Pick<Entry, "object" | "feed"> {
  const { template } = object;
  const patched = dig(object, "spec", "feed") as Feed | undefined;
  return {
    object: plainFeed(feedOf(isKubeObject(template) ? template : object)),
    feed: patched && plainFeed(patched),
  };
}

/** Who wrote an object back from a backup, if that is all that has happened to it. */
export function restorerOf(state: HubState, object: KubeObject): string | undefined {
  const mark = state.hubs.get(HUB_NAME)?.metadata.annotations?.[ANNOTATION.restored];
  const [, end = "", user] = /^(\S+) (.*)$/.exec(mark ?? "") ?? [];
  const isUntouched = object.metadata.generation === 1 && stamperOf(object) === undefined;
  return isUntouched && changedAt(object) <= Date.parse(end) ? user : undefined;
}

export function changedAt(object: KubeObject): number {
  return editTimesOf(object)?.any ?? Date.parse(object.metadata.creationTimestamp ?? "");
}

/** One version of an object, and the one before it if that was seen too. */
export interface Version {
  object: AnyObject;
  before?: AnyObject;
}

/** A stamp that was there before is about an earlier change, even one that changed nothing else. */
function editorOf({ object, before }: Version, logged: Marks | undefined): string | undefined {
  const { stamp } = marksOf(object);
  if (!stamp) return logged ? undefined : authorOf(object);
  const isOld = stamp === logged?.stamp || (before && stamp === marksOf(before).stamp);
  return isOld || editTimesOf(object)?.isPastStamp ? undefined : stamperOf(object);
}

/** What has been done to an object that users write, since `latest`. */
export function changeTo(
  state: HubState,
  version: Version,
  latest: Entry | undefined,
  now: number,
): Entry | undefined {
  const { object } = version;
  if (object.metadata.deletionTimestamp) return deletionOf(object, latest, now);
  const marks = marksOf(object);
  const deed = deedBetween(latest?.marks, marks);
  if (!deed) return undefined;
  // A writer can put any time into managedFields.
  const time = timestamp(Math.min(editTimesOf(object)?.any || now, now));
  const restorer = marks.content !== latest?.marks?.content && restorerOf(state, object);
  const done = restorer
    ? ({ user: restorer, action: "Applied", detail: "Restored from a backup." } as const)
    : { user: editorOf(version, latest?.marks), ...deed };
  return { time, ...done, ...subjectOf(object), source: sourceOf(object), marks };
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
    action: PAST_TENSE[action],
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
