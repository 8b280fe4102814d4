import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/overrides";
import { approvalFor, recorded } from "@/lib/engine/intent/draft";
import { awaitedBy } from "@/lib/engine/overrides/inbox";
import { needsApproval } from "@/lib/engine/overrides/policy";
import { historyOf } from "@/lib/engine/overrides/revisions";
import { findingsIn } from "@/lib/engine/provenance/findings";
import { uniqueBy } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { approvals, type OverrideName, type OverrideRevision } from "@/lib/model/resources";
import { withRenderedCharts } from "./chart-previews";
import type { Caller, Context } from "./context";
import { found, refusal } from "./failures";
import { withNodeChanges } from "./group-previews";
import { currentState } from "./hub-view";
import { impactOf } from "./impact";
import { inspectedApproval } from "./inspected";
import { checkOnMembers } from "./member-check";
import { revisionRow } from "./override-revisions";

/**
 * Some revisions, on a hub that knows of their overrides' latest edits. Names follow from content,
 * so a revision can be looked at, and decided on, in the moment before its controller has recorded it.
 */
export function revisionsAt(
  hub: HubState,
  names: string[],
): { state: HubState; revisions: OverrideRevision[] } {
  const stored = names.flatMap(
    (name) => hub.overrideRevisions.get(reserved(name))?.spec.override ?? [],
  );
  const everyOverride = (): OverrideName[] => [
    ...[...hub.globalizations.all(), ...hub.localizations.all()].map(overrideNameOf),
    ...hub.overrideRevisions.all().map(({ spec }) => spec.override),
  ];
  const state = recorded(
    hub,
    uniqueBy(stored.length === names.length ? stored : everyOverride(), overrideKey),
  );
  return {
    state,
    revisions: [...new Set(names)].map((name) =>
      found(state.overrideRevisions.get(reserved(name)), `Revision ${name}`),
    ),
  };
}

function titleOf({ spec }: OverrideRevision): string {
  return `Revision ${spec.sequence} of ${describe(spec.override)}`;
}

export function whyNotApprover(
  state: HubState,
  revision: OverrideRevision,
  { name }: Caller,
): string | undefined {
  const isOwn = needsApproval(state, revision) && revision.spec.author === name;
  return isOwn
    ? `${titleOf(revision)} is your own, and the policy Required needs somebody else to approve it.`
    : undefined;
}

function requireWaiting(state: HubState, revision: OverrideRevision): void {
  const latest = historyOf(state, revision.spec.override).at(-1);
  if (latest && latest !== revision) {
    throw refusal(
      "Stale",
      `${titleOf(revision)} has been edited since. Look at the new one, revision ${latest.spec.sequence}.`,
    );
  }
  const row = revisionRow(state, revision);
  if (row.state !== "Waiting")
    throw refusal("Stale", `${titleOf(revision)} is not waiting for a decision. ${row.outcome}.`);
}

/** Of the chosen clusters, those that wait for a revision. Undefined means all, now and later. */
function clustersFor(
  state: HubState,
  revision: OverrideRevision,
  chosen: string[] | undefined,
): string[] | undefined {
  if (!chosen) return undefined;
  const waiting = new Set(awaitedBy(state, revision).map(({ cluster }) => cluster));
  const clusters = [...new Set(chosen)].filter((cluster) => waiting.has(cluster)).sort();
  if (clusters.length === 0)
    throw refusal("BadRequest", `${titleOf(revision)} waits for none of the chosen clusters.`);
  return clusters;
}

export async function previewDecision(
  context: Context,
  input: InputOf<typeof contract.previewDecision>,
): Promise<contract.DecisionPreview> {
  const { fleet, caller } = context;
  const { state, revisions } = revisionsAt(currentState(fleet), input.revisions);
  for (const revision of revisions) requireWaiting(state, revision);
  const forecast = await inspectedApproval(fleet, state, revisions, input.clusters);
  const findings = findingsIn(
    forecast.settled,
    forecast.subscriptions.map(({ plan }) => plan),
    revisions.map(({ spec }) => spec.override),
  );
  const refusals = await checkOnMembers(fleet.hub, [forecast]);
  return {
    impact: await withNodeChanges(
      context,
      forecast,
      await withRenderedCharts(context, forecast, impactOf(forecast)),
    ),
    findings: [...findings.map(({ code, message }) => ({ code, message })), ...refusals],
    cannotApprove: revisions
      .map((revision) => whyNotApprover(state, revision, caller))
      .find(Boolean),
  };
}

/** All are checked before any is decided. */
export async function decide(
  { fleet, caller }: Context,
  input: InputOf<typeof contract.decide>,
): Promise<OutputOf<typeof contract.decide>> {
  const { globalizations, localizations, approvals: decisions, hubs } = fleet.state;
  // An edit or a decision made a moment ago must count, even if no watch has brought it yet.
  currentState(fleet);
  await Promise.all(
    [globalizations, localizations, decisions, hubs].map((cache) => cache.catchUp()),
  );

  const { state, revisions } = revisionsAt(currentState(fleet), input.revisions);
  const { decision, impactId } = input;
  const approves = decision === "Approved";
  if (!approves && input.clusters)
    throw refusal("BadRequest", "A rejection holds for all clusters.");
  const objects = revisions.map((revision) => {
    requireWaiting(state, revision);
    const objection = approves && whyNotApprover(state, revision, caller);
    if (objection) throw refusal("Forbidden", objection);
    const clusters = clustersFor(state, revision, input.clusters);
    return approvalFor(revision, {
      decision,
      approver: caller.name,
      reason: input.reason || undefined,
      clusters,
    });
  });
  if (
    approves &&
    impactId &&
    impactId !== impactOf(await inspectedApproval(fleet, state, revisions, input.clusters)).id
  ) {
    throw refusal("Stale", "Approving would now do something else than you saw. Look at it again.");
  }

  for (const object of objects) decisions.observe(await caller.hub.create(approvals, object));
  return { decided: revisions.map((revision) => revisionRow(state, revision)) };
}
