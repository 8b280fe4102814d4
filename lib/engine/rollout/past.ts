import { asChart, CHART_ANNOTATION, isChart, secretNamesOf, sourceOf } from "@/lib/model/chart";
import { feedKey, objectIdentity } from "@/lib/model/feed";
import { draftOf, type DraftState, type HubState, reserved } from "@/lib/model/hub-state";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type AnyObject, keyOf } from "@/lib/model/object";
import {
  approvals,
  type HelmChart,
  manifests,
  type Subscription,
  type SubscriptionRevision,
} from "@/lib/model/resources";
import { usedBy } from "../overrides/inbox";
import { approvalsOf, isReleased } from "../overrides/release";
import type { Timing } from "../placement/place";
import { type Plan, planSubscription } from "../plan";
import { historiesOver } from "./released";
import { revisionsOf } from "./revision";

/** What an earlier revision would make of today's fleet. */
export function planAsOf(
  state: HubState,
  subscription: Subscription,
  revision: SubscriptionRevision,
  timing?: Timing,
): Plan {
  const key = keyOf(subscription.metadata);
  const draft = draftOf(state);
  for (const { metadata, spec } of revisionsOf(state, key))
    if (spec.sequence > revision.spec.sequence) draft.subscriptionRevisions.drop(keyOf(metadata));
  for (const feed of revision.spec.feeds) restoreFeed(draft, feed);
  restoreOverrides(draft, key, revision);
  const status = { ...subscription.status, revision: revision.spec.sequence };
  // These two are requests to the latest revision.
  const {
    [ANNOTATION.rebalance]: rebalance,
    [ANNOTATION.restores]: restores,
    ...annotations
  } = subscription.metadata.annotations ?? {};
  const metadata = { ...subscription.metadata, annotations };
  const earlier = { ...subscription, metadata, spec: revision.spec.content, status };
  return planSubscription(draft, earlier, timing);
}

type RecordedFeed = SubscriptionRevision["spec"]["feeds"][number];

/** As its snapshot has it: a Secret is sealed, and a chart carries its exact version. */
export function snapshotIn(state: HubState, { snapshot }: RecordedFeed): AnyObject | undefined {
  return state.snapshots.get(reserved(snapshot))?.spec.object as AnyObject | undefined;
}

/** Without its snapshot the feed is missing, which holds the plan. */
function restoreFeed(draft: DraftState, feed: RecordedFeed): void {
  const template = snapshotIn(draft, feed);
  if (isChart(feed)) {
    const status = draft.charts.get(keyOf(feed))?.status;
    if (template) draft.charts.put(chartAsOf(template, feed, status));
    else draft.charts.drop(keyOf(feed));
    return;
  }
  for (const { metadata } of draft.manifests.by("identity", objectIdentity(feed)))
    draft.manifests.drop(keyOf(metadata));
  const { apiVersion, kind } = manifests;
  const metadata = { namespace: RESERVED_NAMESPACE, name: feed.snapshot };
  if (template) draft.manifests.put({ apiVersion, kind, metadata, template });
}

/** The answers of that time go before today's, which still serve for what overrides ask. */
function chartAsOf(
  object: AnyObject,
  { sealed }: RecordedFeed,
  { versions = [], secrets = [] }: HelmChart["status"] = {},
): HelmChart {
  const chart = asChart(object);
  const resolved = chart.metadata.annotations?.[CHART_ANNOTATION.resolved] ?? chart.spec.version;
  const status = {
    versions: [{ ...sourceOf(chart.spec), phase: "Found" as const, resolved }, ...versions],
    secrets: sealed ? [{ ...secretNamesOf(chart), sealed }, ...secrets] : secrets,
  };
  return { ...chart, status };
}

function restoreOverrides(
  draft: DraftState,
  subscription: string,
  { spec }: SubscriptionRevision,
): void {
  if (!spec.overrides) return;
  const recorded = new Map(spec.overrides.map((entry) => [entry.revision, entry]));
  for (const revision of historiesOver(draft, spec.feeds.map(feedKey)).flat()) {
    const { name } = revision.metadata;
    const entry = recorded.get(name);
    // One that came with a placement was never released, and so belongs to no revision.
    const cameWithPlacement =
      !isReleased(draft, revision, { subscription }) &&
      approvalsOf(draft, revision).length === 0 &&
      usedBy(draft, revision).length > 0;
    if (!entry && !cameWithPlacement) draft.overrideRevisions.drop(keyOf(revision.metadata));
    if (!entry?.clusters) continue;

    // It may have been released further since.
    for (const { metadata } of draft.approvals.by("revision", name))
      draft.approvals.drop(keyOf(metadata));
    draft.overrideRevisions.put({ ...revision, status: undefined });
    draft.approvals.put({
      apiVersion: approvals.apiVersion,
      kind: approvals.kind,
      metadata: { namespace: RESERVED_NAMESPACE, name },
      spec: { revision: name, decision: "Approved", approver: "", clusters: entry.clusters },
    });
  }
}
