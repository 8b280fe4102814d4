import type { Change, Matching } from "@/lib/contract/changes";
import { storedFeed } from "@/lib/engine/feeds";
import { uniqueBy } from "@/lib/model/collections";
import { type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { byText } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";
import { clustersWith } from "./clusters";
import type { Context } from "./context";
import { refusal } from "./failures";
import { allFeeds, byFeed } from "./feeds";
import { visibleState } from "./hub-view";
import { BY_METADATA, fitting } from "./lists";
import { allOverrides, BY_OVERRIDE } from "./overrides";
import { BY_POLICY, policiesIn } from "./rollouts";
import { storedHealth } from "./standings";
import { BY_WORK, worksWith } from "./works";

const MOST_MATCHES = 2000;

const LISTS: Record<Matching["list"], (state: HubState, filters: Matching) => Feed[]> = {
  clusters: (state, filters) =>
    fitting(clustersWith(state, filters), filters.q, BY_METADATA).map(feedOf),
  subscriptions: (state, { q, health }) =>
    fitting(state.subscriptions.all(), q, BY_METADATA)
      .filter((each) => !health || storedHealth(each) === health)
      .map(feedOf),
  works: (state, filters) =>
    fitting(worksWith(state, filters), filters.q, BY_WORK).map(({ work }) => feedOf(work)),
  feeds: (state, { q }) =>
    fitting(allFeeds(state), q, byFeed(state)).filter((feed) => storedFeed(state, feed)),
  overrides: (state, { q }) => fitting(allOverrides(state), q, BY_OVERRIDE).map(feedOf),
  rollouts: (state, { q, phase }) => fitting(policiesIn(state, phase), q, BY_POLICY).map(feedOf),
};

const HEEDED: Record<Matching["list"], string[]> = {
  clusters: ["health", "colour", "app", "shade"],
  subscriptions: ["health"],
  works: ["health", "namespace"],
  feeds: [],
  overrides: [],
  rollouts: ["phase"],
};

/** The objects that a request names, and those that the list would show its caller under its filters, each once. */
export function objectsOf(
  context: Context,
  { objects, matching }: Pick<Change, "objects" | "matching">,
): Feed[] {
  const matches = matching ? matchesOf(context, matching) : [];
  return uniqueBy([...objects, ...matches], objectIdentity);
}

function matchesOf({ fleet }: Context, matching: Matching): Feed[] {
  const { list, q, ...others } = matching;
  // To ignore a filter would be to act on more than was meant.
  const [idle] =
    Object.entries(others).find(([name, value]) => value && !HEEDED[list].includes(name)) ?? [];
  if (idle) throw refusal("BadRequest", `The list of ${list} has no filter ${idle}.`);
  if ((others.app || others.colour) && !others.shade)
    throw refusal("BadRequest", "Without a shade, app and colour would select every cluster.");

  const matches = LISTS[list](visibleState(fleet), matching);
  if (matches.length === 0) throw refusal("BadRequest", "Nothing matches these filters.");
  if (matches.length > MOST_MATCHES) {
    const most = counted(MOST_MATCHES, "object");
    throw refusal(
      "TooLarge",
      `${counted(matches.length, "object")} match, and one request takes ${most} at most. Narrow the filters.`,
    );
  }
  // A preview's ID depends on the order, and a cache's changes with each status write.
  return matches.sort(byText(feedKey));
}
