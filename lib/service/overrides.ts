import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/overrides";
import { usersOf } from "@/lib/engine/intent/affected";
import { overrideWarnings } from "@/lib/engine/intent/write-warnings";
import { usedBy } from "@/lib/engine/overrides/inbox";
import { historyOf, liveOverride } from "@/lib/engine/overrides/revisions";
import { findingsIn } from "@/lib/engine/provenance/findings";
import { describe, feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { namedBy } from "@/lib/model/object";
import type { Override, OverrideName, OverrideSpec } from "@/lib/model/resources";
import type { Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { labelText, pageOf, type Searchable, select, some } from "./lists";
import { named } from "./lookups";
import { revisionRow } from "./override-revisions";
import { problemView } from "./problem-views";
import { judge, storedHealth } from "./standings";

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
