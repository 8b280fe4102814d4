import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/overrides";
import { afterApprovals, approvalFor, recorded, usersOf } from "@/lib/engine/intent/draft";
import { forecastApproval } from "@/lib/engine/intent/forecast";
import { awaitedBy, stateOf, waitingRevisions } from "@/lib/engine/overrides/inbox";
import { historyOf, patchesOf } from "@/lib/engine/overrides/revisions";
import { planSubscription } from "@/lib/engine/plan";
import { describe, feedKey } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { writeOrder } from "@/lib/model/object";
import {
  approvals,
  type OverrideName,
  type OverrideRevision,
  type OverrideSpec,
} from "@/lib/model/resources";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { currentState, visibleState } from "./hub-view";
import { impactOf } from "./impact";
import { pageOf, select } from "./lists";
import { revisionRow } from "./overrides";
import { shownOverride } from "./shown";

export function listApprovals(
  { fleet }: Context,
  query: InputOf<typeof contract.listApprovals>,
): OutputOf<typeof contract.listApprovals> {
  const state = visibleState(fleet);
  const selected = select(waitingRevisions(state), query, {
    text: ({ spec }) =>
      `${overrideKey(spec.override)} ${spec.author ?? ""} ${spec.content.feed ? feedKey(spec.content.feed) : ""}`,
    order: (revision) => [writeOrder(revision)],
  });
  return pageOf(selected, query, (revision) => {
    const places = awaitedBy(state, revision);
    return {
      ...revisionRow(state, revision),
      clusters: new Set(places.map(({ cluster }) => cluster)).size,
      subscriptions: new Set(places.map(({ subscription }) => subscription)).size,
      broken: isBroken(state, revision),
    };
  });
}

function isBroken(state: HubState, revision: OverrideRevision): boolean {
  const { override, content } = revision.spec;
  const approved = afterApprovals(state, [revision]);
  return usersOf(state, content.feed ? [content.feed] : [])
    .flatMap((user) => planSubscription(approved, user).problems)
    .some((problem) => problem.override && overrideKey(problem.override) === overrideKey(override));
}

/**
 * A revision, on a hub that knows of the override's latest edit. Names follow from content, so a
 * revision can be looked at, and decided on, in the moment before its controller has recorded it.
 */
function revisionAt(hub: HubState, name: string): { state: HubState; revision: OverrideRevision } {
  const stored = hub.overrideRevisions.get(reserved(name));
  const everyOverride = (): OverrideName[] => [
    ...[...hub.globalizations.all(), ...hub.localizations.all()].map(overrideNameOf),
    ...hub.overrideRevisions.all().map(({ spec }) => spec.override),
  ];
  const state = recorded(hub, stored ? [stored.spec.override] : everyOverride());
  return {
    state,
    revision: found(state.overrideRevisions.get(reserved(name)), `Revision ${name}`),
  };
}

export function latestRevision({ fleet }: Context, override: OverrideName): contract.RevisionRow {
  const state = recorded(currentState(fleet), [override]);
  return revisionRow(state, found(historyOf(state, override).at(-1), describe(override)));
}

export function getApproval(
  { fleet }: Context,
  input: { revision: string },
): contract.ApprovalDetail {
  const { state, revision } = revisionAt(currentState(fleet), input.revision);
  const row = revisionRow(state, revision);
  const history = historyOf(state, revision.spec.override);
  const released = history
    .slice(0, history.indexOf(revision))
    .findLast((earlier) => stateOf(state, earlier) === "Released");
  const [before, after] = [released, revision].map((each) => contentOf(state, each));
  const latest = history.at(-1);
  return {
    ...row,
    before: before && shownOverride(before),
    after: after && shownOverride(after, before),
    impact: row.state === "Waiting" ? impactOf(forecastApproval(state, [revision])) : undefined,
    supersededBy: latest === revision ? undefined : latest?.metadata.name,
  };
}

function contentOf(
  state: HubState,
  revision: OverrideRevision | undefined,
): OverrideSpec | undefined {
  if (!revision || revision.spec.deleted) return undefined;
  const isReadable =
    !revision.spec.secretRef || state.secrets.get(reserved(revision.spec.secretRef));
  return isReadable
    ? { ...revision.spec.content, overrides: patchesOf(state, revision) }
    : revision.spec.content;
}

export async function decideApproval(
  context: Context,
  input: InputOf<typeof contract.decideApproval>,
): Promise<contract.RevisionRow> {
  const { fleet, caller } = context;
  const { globalizations, localizations, approvals: decisions } = fleet.state;
  // An edit or a decision made a moment ago must count, even if no watch has brought it yet.
  currentState(fleet);
  await Promise.all([globalizations.catchUp(), localizations.catchUp(), decisions.catchUp()]);

  const seen = getApproval(context, input);
  const title = `Revision ${seen.sequence} of ${describe(seen.override)}`;
  if (seen.supersededBy)
    throw refusal("Stale", `${title} has been edited since. Look at the new revision.`);
  if (seen.state !== "Waiting")
    throw refusal("Stale", `${title} is not waiting for a decision. ${seen.outcome}.`);
  if (input.decision === "Approved" && input.impactId && input.impactId !== seen.impact?.id) {
    throw refusal("Stale", `${title} would now do something else than you saw. Look at it again.`);
  }

  const { state, revision } = revisionAt(fleet.state, input.revision);
  const approval = approvalFor(revision, {
    decision: input.decision,
    approver: caller.name,
    reason: input.reason || undefined,
  });
  decisions.observe(await caller.hub.create(approvals, approval));
  return revisionRow(state, revision);
}
