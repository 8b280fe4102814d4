import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/feeds";
import { authorOf } from "@/lib/engine/authorship";
import { exposureOf, storedFeed } from "@/lib/engine/feeds";
import { usersOf } from "@/lib/engine/intent/draft";
import { storedObject } from "@/lib/engine/intent/writes";
import { uniqueBy } from "@/lib/model/collections";
import { describe, type Feed, feedKey, feedOf, isKubeObject, pickFeed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { byText } from "@/lib/model/object";
import type { Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { pageOf, select, some } from "./lists";
import { shownSource } from "./shown";
import { named, problemView, storedHealth } from "./standings";

const USERS_SHOWN = { inList: 5, inDetail: 200 };

/** Those that are stored, and those that a Subscription asks for in vain. */
function allFeeds(state: HubState): Feed[] {
  const templates = state.manifests
    .all()
    .filter(({ metadata }) => metadata.namespace === RESERVED_NAMESPACE)
    .map(({ template }) => template);
  const stored = [...templates.filter(isKubeObject), ...state.charts.all()].map(feedOf);
  return uniqueBy(
    [...stored, ...state.subscriptions.all().flatMap(({ spec }) => spec.feeds)],
    feedKey,
  );
}

export function listFeeds(
  { fleet }: Context,
  query: InputOf<typeof contract.listFeeds>,
): OutputOf<typeof contract.listFeeds> {
  const state = visibleState(fleet);
  const firstKey = {
    name: (feed: Feed) => feed.name,
    kind: (feed: Feed) => feed.kind,
    subscriptions: (feed: Feed) => state.subscriptions.by("feed", feedKey(feed)).length,
  }[query.sort];
  const selected = select(allFeeds(state), query, {
    text: feedKey,
    order: (feed) => [firstKey(feed), feed.name, feedKey(feed)],
  });
  return pageOf(selected, query, (feed) => rowOf(state, feed, USERS_SHOWN.inList));
}

function rowOf(state: HubState, feed: Feed, limit: number): contract.FeedRow {
  const stored = storedFeed(state, feed);
  const overrides = [state.globalizations, state.localizations].flatMap((table) =>
    table.by("feed", feedKey(feed)).map(overrideNameOf),
  );
  return {
    feed: pickFeed(feed),
    missing: !stored,
    subscriptions: some(usersOf(state, [feed]), limit, (user) => ({
      ...named(user),
      health: storedHealth(user),
    })),
    overrides: some(overrides.sort(byText(overrideKey)), limit, (override) => override),
    author: stored && authorOf(stored),
    created: stored?.metadata.creationTimestamp,
  };
}

export function getFeed({ fleet }: Context, feed: Feed): contract.FeedDetail {
  const state = visibleState(fleet);
  const row = rowOf(state, feed, USERS_SHOWN.inDetail);
  const isKnown = !row.missing || row.subscriptions.total + row.overrides.total > 0;
  const warnings = state.manifests.by("feed", feedKey(feed)).flatMap(exposureOf).map(problemView);
  return found(isKnown ? { ...row, warnings } : undefined, describe(feed));
}

export function getSource({ fleet }: Context, subject: Feed): OutputOf<typeof contract.getSource> {
  const state = visibleState(fleet);
  return { yaml: shownSource(state, found(storedObject(state, subject), describe(subject))) };
}
