import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/feeds";
import { authorOf, writtenPart } from "@/lib/engine/authorship";
import { exposureOf, storedFeed } from "@/lib/engine/feeds";
import { usersOf } from "@/lib/engine/intent/affected";
import { storedObject } from "@/lib/engine/intent/writes";
import { uniqueBy } from "@/lib/model/collections";
import { describe, type Feed, feedKey, feedOf, isKubeObject, pickFeed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { type AnyObject, byText, type KubeObject } from "@/lib/model/object";
import type { Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { labelText, pageOf, type Searchable, select, some } from "./lists";
import { named } from "./lookups";
import { problemView } from "./problem-views";
import { shownSource } from "./shown";
import { storedHealth } from "./standings";

const USERS_SHOWN = { inList: 5, inDetail: 200 };

/** Those that are stored, and those that a Subscription asks for in vain. */
export function allFeeds(state: HubState): Feed[] {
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

/** A feed's labels are those that it is delivered with, not its Manifest's. */
export function byFeed(state: HubState): Searchable<Feed> {
  const labels = (feed: Feed): Record<string, string> | undefined => {
    const stored = storedFeed(state, feed);
    return stored && writtenPart(stored as KubeObject as AnyObject).metadata.labels;
  };
  return { text: (feed) => `${feedKey(feed)} ${labelText(labels(feed))}`, labels };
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
    created: (feed: Feed) => storedFeed(state, feed)?.metadata.creationTimestamp ?? "",
  }[query.sort];
  const selected = select(allFeeds(state), query, {
    ...byFeed(state),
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
