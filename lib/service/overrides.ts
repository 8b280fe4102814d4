import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/overrides";
import { usersOf } from "@/lib/engine/intent/draft";
import { overrideWarnings } from "@/lib/engine/intent/findings";
import { stateOf, usedBy } from "@/lib/engine/overrides/inbox";
import { approvalsOf, decisionsOn, shipsAtOnce } from "@/lib/engine/overrides/release";
import { historyOf, liveOverride } from "@/lib/engine/overrides/revisions";
import { findingsIn } from "@/lib/engine/provenance/findings";
import { describe, feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { namedBy } from "@/lib/model/object";
import type { Override, OverrideName, OverrideRevision, OverrideSpec } from "@/lib/model/resources";
import type { Context } from "./context";
import { found } from "./failures";
import { restorable } from "./history";
import { visibleState } from "./hub-view";
import { labelText, pageOf, type Searchable, select, some } from "./lists";
import { judge, named, problemView, storedHealth } from "./standings";

const USERS_SHOWN = { inList: 5, inDetail: 200 };

const keyFor = (override: Override): string => overrideKey(overrideNameOf(override));

export const BY_OVERRIDE: Searchable<Override> = {
  text: (override) => {
    const { spec, metadata } = override;
    return `${keyFor(override)} ${spec.feed ? feedKey(spec.feed) : ""} ${labelText(metadata.labels)}`;
  },
  labels: ({ metadata }) => metadata.labels,
};

export function allOverrides(state: HubState): Override[] {
  return [...state.globalizations.all(), ...state.localizations.all()];
}

export function listOverrides(
  { fleet }: Context,
  query: InputOf<typeof contract.listOverrides>,
): OutputOf<typeof contract.listOverrides> {
  const state = visibleState(fleet);
  const firstKey = {
    name: ({ metadata }: Override) => metadata.name,
    feed: ({ spec }: Override) => spec.feed?.name ?? "",
    priority: ({ spec }: Override) => spec.priority,
    kind: ({ kind }: Override) => kind,
    policy: ({ spec }: Override) => spec.overridePolicy,
  }[query.sort];
  const selected = select(allOverrides(state), query, {
    ...BY_OVERRIDE,
    order: (override) => [firstKey(override), keyFor(override)],
  });
  return pageOf(selected, query, (override) =>
    rowOf(state, overrideNameOf(override), override.spec, USERS_SHOWN.inList),
  );
}

function rowOf(
  state: HubState,
  override: OverrideName,
  spec: OverrideSpec,
  limit: number,
): contract.OverrideRow {
  const history = historyOf(state, override);
  const latest = history.at(-1);
  const applying = history.flatMap((revision) => usedBy(state, revision));
  return {
    override,
    feed: spec.feed,
    policy: spec.overridePolicy,
    priority: spec.priority,
    latest: latest && revisionRow(state, latest),
    subscriptions: some(usersOf(state, spec.feed ? [spec.feed] : []), limit, (user) => ({
      ...named(user),
      health: storedHealth(user),
    })),
    clusters: some([...new Set(applying.map(({ cluster }) => cluster))].sort(), limit, namedBy),
  };
}

export function getOverride({ fleet }: Context, name: OverrideName): contract.OverrideDetail {
  const state = visibleState(fleet);
  const override = liveOverride(state, name);
  const history = historyOf(state, name);
  const spec = found(override?.spec ?? history.at(-1)?.spec.content, describe(name));
  const plans = usersOf(state, spec.feed ? [spec.feed] : []).map((user) => judge(state, user).plan);
  const problems = plans
    .flatMap((plan) => plan.problems)
    .filter((problem) => problem.override && overrideKey(problem.override) === overrideKey(name));
  const warnings = override
    ? [...overrideWarnings(state, override), ...findingsIn(state, plans, [name])]
    : [];
  return {
    ...rowOf(state, name, spec, USERS_SHOWN.inDetail),
    deleted: !override,
    revisions: history.reverse().map((revision) => revisionRow(state, revision)),
    problems: some(problems, 50, problemView),
    warnings: warnings.slice(0, 50).map(problemView),
  };
}

export function revisionRow(hub: HubState, revision: OverrideRevision): contract.RevisionRow {
  const { override, sequence, deleted = false, content, author } = revision.spec;
  const state = stateOf(hub, revision);
  return {
    revision: revision.metadata.name,
    override,
    sequence,
    deleted,
    state,
    outcome: outcomeOf(hub, revision, state),
    feed: content.feed,
    author,
    created: revision.metadata.creationTimestamp,
    restorable: restorable(hub, revision),
  };
}

function outcomeOf(
  hub: HubState,
  revision: OverrideRevision,
  state: contract.RevisionState,
): string {
  const decision = (
    state === "Rejected" ? decisionsOn(hub, revision, "Rejected") : approvalsOf(hub, revision)
  ).at(-1);
  if (decision) {
    const { approver, clusters, reason } = decision.spec;
    return `${decision.spec.decision} by ${approver}${clusters ? " for some clusters" : ""}${reason ? `: ${reason}` : ""}`;
  }
  if (shipsAtOnce(revision)) return "Shipped at once, as ApplyNow";
  const [ride, ...others] = revision.status?.rides ?? [];
  const along =
    ride &&
    `with ${ride.cause === "Created" ? "the creation" : "an update"} of ${ride.subscription}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  if (state === "Waiting")
    return along ? `Waiting for approval; already shipped ${along}` : "Waiting for approval";
  if (along) return `Shipped ${along}`;
  if (state === "Superseded") return "Edited again before it shipped";
  return revision.spec.deleted
    ? "Nothing was left to take back"
    : "Shipped with a newly placed object";
}
