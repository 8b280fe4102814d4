import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/overrides";
import { recorded } from "@/lib/engine/intent/draft";
import { forecastApproval } from "@/lib/engine/intent/forecast";
import { awaitedBy, stateOf, usedBy, waitingRevisions } from "@/lib/engine/overrides/inbox";
import { historyOf, liveOverride } from "@/lib/engine/overrides/revisions";
import type { Problem } from "@/lib/engine/problem";
import type { Part } from "@/lib/model/description";
import { describe, feedKey } from "@/lib/model/feed";
import { overrideKey } from "@/lib/model/names";
import { namedBy, writeOrder } from "@/lib/model/object";
import type { OverrideName, OverrideRevision } from "@/lib/model/resources";
import type { Context } from "./context";
import { revisionsAt, whyNotApprover } from "./decisions";
import { found } from "./failures";
import { currentState, visibleState } from "./hub-view";
import { impactOf, restartsAnywhere } from "./impact";
import { inspectedApproval } from "./inspected";
import { pageOf, select, some } from "./lists";
import { contentOf, revisionRow } from "./override-revisions";
import { shownOverride } from "./shown";

export function listApprovals(
  { fleet, caller }: Context,
  query: InputOf<typeof contract.listApprovals>,
): OutputOf<typeof contract.listApprovals> {
  const state = visibleState(fleet);
  const firstKey = {
    written: () => 0,
    name: ({ spec }: OverrideRevision) => spec.override.name,
    feed: ({ spec }: OverrideRevision) => spec.content.feed?.name ?? "",
    author: ({ spec }: OverrideRevision) => spec.author ?? "",
  }[query.sort];
  const selected = select(waitingRevisions(state), query, {
    text: ({ spec }) =>
      `${overrideKey(spec.override)} ${spec.author ?? ""} ${spec.content.feed ? feedKey(spec.content.feed) : ""}`,
    labels: ({ spec }) => liveOverride(state, spec.override)?.metadata.labels,
    order: (revision) => [firstKey(revision), writeOrder(revision)],
  });
  return pageOf(selected, query, (revision) => {
    const places = awaitedBy(state, revision);
    const { subscriptions } = forecastApproval(state, [revision]);
    const isBlamed = ({ override }: Problem): boolean =>
      override !== undefined && overrideKey(override) === overrideKey(revision.spec.override);
    return {
      ...revisionRow(state, revision),
      clusters: new Set(places.map(({ cluster }) => cluster)).size,
      subscriptions: new Set(places.map(({ subscription }) => subscription)).size,
      broken: subscriptions.some(({ plan }) => plan.problems.some(isBlamed)),
      restarts: subscriptions.some(restartsAnywhere),
      cannotApprove: whyNotApprover(state, revision, caller),
    };
  });
}

export function latestRevision({ fleet }: Context, override: OverrideName): contract.RevisionRow {
  const state = recorded(currentState(fleet), [override]);
  return revisionRow(state, found(historyOf(state, override).at(-1), describe(override)));
}

export async function getApproval(
  { fleet, caller }: Context,
  input: { revision: string },
): Promise<contract.ApprovalDetail> {
  const { state, revisions } = revisionsAt(currentState(fleet), [input.revision]);
  const [revision] = revisions as [OverrideRevision];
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
    impact:
      row.state === "Waiting"
        ? impactOf(await inspectedApproval(fleet, state, [revision]))
        : undefined,
    awaitedOn: clustersOf(row.state === "Waiting" ? awaitedBy(state, revision) : []),
    runsOn: clustersOf(usedBy(state, revision)),
    supersededBy: latest === revision ? undefined : latest?.metadata.name,
    cannotApprove: whyNotApprover(state, revision, caller),
  };
}

function clustersOf(parts: Part[]): contract.ApprovalDetail["runsOn"] {
  return some([...new Set(parts.map(({ cluster }) => cluster))].sort(), 1000, namedBy);
}
