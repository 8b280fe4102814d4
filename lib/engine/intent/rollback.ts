import semver from "semver";
import { asChart, isChart, pinnedSource, secretNamesOf, withValues } from "@/lib/model/chart";
import { uniqueBy } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import { describe, feedKey, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { APPS } from "@/lib/model/kinds/define";
import { overrideKey } from "@/lib/model/names";
import { type AnyObject, keyOf, type KubeObject, withAnnotations } from "@/lib/model/object";
import type { ReleasedOverride, Subscription, SubscriptionRevision } from "@/lib/model/resources";
import { writtenPart } from "../authorship";
import { findFeeds } from "../feeds";
import { copyFor, withPins } from "../helm/lookups";
import { applyEntries } from "../overrides/apply";
import { targets } from "../overrides/release";
import { patchesOf } from "../overrides/revisions";
import type { Problem } from "../problem";
import { snapshotIn } from "../rollout/past";
import { type Recorded, recordedIn, releasedOverrides, saySame } from "../rollout/released";
import { generalOverridesOf, restoreMark } from "../rollout/restore-mark";
import { revisionsOf } from "../rollout/revision";
import {
  changesHub,
  type HubWrite,
  turnOf,
  writesToApply,
  writesToDelete,
  writesToRestore,
} from "./writes";

/** Why a revision cannot be restored, if it cannot. */
export function unrestorable(state: HubState, target: SubscriptionRevision): string | undefined {
  const { sequence, subscription: name, feeds, overrides = [] } = target.spec;
  const key = keyOf({ ...target.metadata, name });
  const title = `Revision ${sequence} of ${key}`;
  if (state.subscriptions.get(key)?.metadata.deletionTimestamp) return `${key} is being deleted.`;
  const lost = feeds.find((feed) => !snapshotIn(state, feed));
  if (lost) return `${title} cannot be restored: its snapshot of ${describe(lost)} is gone.`;
  if (recordedIn(state, overrides).length < overrides.length)
    return `${title} cannot be restored: a revision of one of its overrides is gone.`;
  return undefined;
}

/** The writes that put a revision's spec, feeds and overrides back. Together they make a new revision. */
export function writesToRollBack(
  state: HubState,
  subscription: Subscription,
  target: SubscriptionRevision,
): HubWrite[] {
  const before = subscription as KubeObject as AnyObject;
  const others = [
    ...feedWrites(state, subscription, target),
    ...overrideWrites(state, subscription, target),
  ];
  const isSame =
    sameJson(subscription.spec, target.spec.content) &&
    !others.some(changesHub) &&
    differingOverrides(state, subscription, target).length === 0;
  const latest = revisionsOf(state, keyOf(subscription.metadata)).at(-1) ?? target;
  const marked = withAnnotations(writtenPart(before), restoreMark(target, latest));
  const own: HubWrite = {
    subject: feedOf(before),
    table: "subscriptions",
    action: isSame ? "Unchanged" : "Update",
    before,
    after: { ...marked, spec: target.spec.content },
    warnings: caveatsOf(state, subscription, target, latest),
  };
  return [...others, own].sort((a, b) => turnOf(a) - turnOf(b));
}

function feedWrites(
  state: HubState,
  subscription: Subscription,
  { spec }: SubscriptionRevision,
): HubWrite[] {
  const { found } = findFeeds(state, { ...subscription, spec: spec.content });
  const standing = new Set(found.map(({ snapshot }) => snapshot.metadata.name));
  const inputs = spec.feeds
    .filter(({ snapshot }) => !standing.has(snapshot))
    .flatMap((feed) => snapshotIn(state, feed) ?? [])
    .map((object) => ({
      object: isChart(object) ? pinned(object) : object,
      locate: () => ({ file: `revision ${spec.sequence}`, line: 1, column: 1 }),
    }));
  return writesToApply(state, inputs).map(({ input, ...write }) => write);
}

/** A range, or no version at all, could stand for a later chart by now. */
function pinned(chart: AnyObject): AnyObject {
  const { version } = pinnedSource(asChart(chart));
  return withPins({ ...chart, spec: { ...asChart(chart).spec, version } }, {});
}

/** One revision of each override that is released otherwise now than it was then. */
function differingOverrides(
  state: HubState,
  { metadata }: Subscription,
  { spec }: SubscriptionRevision,
): Recorded["revision"][] {
  if (!spec.overrides) return [];
  const now = releasedOverrides(state, keyOf(metadata), spec.feeds.map(feedKey));
  const without = (these: ReleasedOverride[], those: ReleasedOverride[]): Recorded[] => {
    const others = recordedIn(state, those);
    return recordedIn(state, these).filter(
      ({ entry, revision }) =>
        !others.some(
          (other) =>
            overrideKey(other.revision.spec.override) === overrideKey(revision.spec.override) &&
            saySame(other.revision, revision) &&
            sameJson(other.entry.clusters, entry.clusters),
        ),
    );
  };
  return uniqueBy(
    [...without(spec.overrides, now), ...without(now, spec.overrides)].map(
      ({ revision }) => revision,
    ),
    ({ spec: { override } }) => overrideKey(override),
  );
}

function overrideWrites(
  state: HubState,
  subscription: Subscription,
  target: SubscriptionRevision,
): HubWrite[] {
  const wanted = generalOverridesOf(state, target);
  return differingOverrides(state, subscription, target).flatMap(({ spec: { override } }) => {
    const then = wanted.get(overrideKey(override));
    if (then) return writesToRestore(state, [then]);
    const deletions = writesToDelete(state, [{ apiVersion: APPS, ...override }]);
    return deletions.filter(({ action }) => action === "Delete");
  });
}

/** The overrides that come back, and give a chart a range of versions. */
function floatingOverrides(
  state: HubState,
  subscription: Subscription,
  target: SubscriptionRevision,
): Recorded["revision"][] {
  const wanted = generalOverridesOf(state, target);
  const charts = target.spec.feeds.filter(isChart);
  const floats = (revision: Recorded["revision"]): boolean => {
    const feed = charts.find((each) => targets(revision, feedKey(each)));
    const chart = feed && snapshotIn(state, feed);
    if (!chart) return false;
    const result = applyEntries(withValues(pinned(chart)), patchesOf(state, revision));
    return "object" in result && !semver.valid(asChart(result.object).spec.version);
  };
  return differingOverrides(state, subscription, target)
    .flatMap(({ spec }) => wanted.get(overrideKey(spec.override)) ?? [])
    .filter(floats);
}

/** What a rollback cannot bring back. */
function caveatsOf(
  state: HubState,
  subscription: Subscription,
  target: SubscriptionRevision,
  latest: SubscriptionRevision,
): Problem[] {
  const { sequence, overrides } = target.spec;
  const partial = recordedIn(state, overrides).filter(
    ({ entry }) => entry.clusters && !latest.spec.overrides?.some((each) => sameJson(each, entry)),
  );

  return [
    ...(overrides
      ? []
      : [`Revision ${sequence} has no record of overrides, so they stay as they are.`]),
    ...partial.map(
      ({ revision: { spec } }) =>
        `Revision ${spec.sequence} of ${describe(spec.override)} was approved for some clusters only, and is not restored.`,
    ),
    ...floatingOverrides(state, subscription, target).map(
      ({ spec }) =>
        `${describe(spec.override)} sets no exact version, so it may now stand for a later chart than in revision ${sequence}.`,
    ),
    ...secretsSince(state, target),
  ].map((message) => ({ code: "NotRestored", message }));
}

/**
 * What has become of the hub Secrets that a revision's charts named, a sentence for each chart. Berth
 * never writes them: their owner may have revoked the old password, or use them for other things.
 */
export function secretsSince(state: HubState, { spec }: SubscriptionRevision): string[] {
  return spec.feeds.flatMap((feed) => {
    const snapshot = feed.sealed && snapshotIn(state, feed);
    if (!snapshot) return [];
    const names = secretNamesOf(asChart(snapshot));
    const chart = state.charts.get(keyOf(feed));
    // Berth reads only the Secrets that the chart names now.
    const copy = chart && copyFor(chart, names);
    if (copy?.sealed === feed.sealed) return [];
    const secrets = [...new Set([names.pullSecret, names.valuesFrom])].filter(Boolean).join(" or ");
    return `The hub Secret ${secrets}, which ${describe(feed)} names, ${copy ? "has" : "may have"} changed since revision ${spec.sequence}. Berth does not write it, so put any old values back yourself.`;
  });
}
