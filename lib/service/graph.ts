import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/graph";
import { ROOT_NODE, UNCHANGED_NODE } from "@/lib/contract/graph";
import { severity } from "@/lib/engine/delivery/health";
import { feedsOf } from "@/lib/engine/feeds";
import { waitingRevisions } from "@/lib/engine/overrides/inbox";
import type { Plan } from "@/lib/engine/plan";
import type { ClusterStanding, Standing } from "@/lib/engine/standing";
import { groupBy } from "@/lib/model/collections";
import { feedKey } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { byText } from "@/lib/model/object";
import type { OverrideName } from "@/lib/model/resources";
import type { Context } from "./context";
import { type Fold, fold, type Vertex } from "./graph-folding";
import { visibleState } from "./hub-view";
import { pageOf } from "./lists";
import { subscriptionAt } from "./lookups";
import { judge } from "./standings";
import { feedRowOf } from "./subscriptions";

/** An override that bears on a feed, which is given by its key. */
interface Bearing {
  feed: string;
  override: OverrideName;
}

export function getGraph(
  { fleet }: Context,
  input: InputOf<typeof contract.getGraph>,
): contract.Graph {
  const state = visibleState(fleet);
  const { plan, standing } = judge(state, subscriptionAt(state, input));
  const places = standing.clusters
    .toSorted((a, b) => severity(b.health) - severity(a.health))
    .map((place) => ({ place, uses: usesOn(state, place), unchanged: unchangedOn(place) }));
  const inUse = places.flatMap(({ uses }) => uses);
  const { feeds, overrides, clusters, edges } = fold({
    feeds: feedVertices(state, plan, standing),
    overrides: overrideVertices(state, plan, inUse),
    unchanged: places.flatMap(({ unchanged }) => unchanged),
    clusters: places.map(({ place: { cluster, health }, uses, unchanged }) => ({
      key: cluster.key,
      member: { state: health, cluster: { namespace: cluster.namespace, name: cluster.name } },
      from: [...uses.map(keyOfBearing), ...(unchanged.length > 0 ? [UNCHANGED_NODE] : [])],
    })),
  });
  const opened = [...feeds, ...overrides, ...clusters].find(({ id }) => id === input.node);
  return {
    health: standing.health,
    feeds: feeds.map(nodeView),
    overrides: overrides.map(nodeView),
    clusters: clusters.map(nodeView),
    edges,
    excluded: plan.excluded.length,
    members: opened && pageOf(opened.members, input, (member) => member),
  };
}

function nodeView({ members, ...node }: Fold): contract.GraphNode {
  return node;
}

/** Set apart from the keys of feeds and clusters, which share a map with it. */
function keyOfBearing({ override }: Pick<Bearing, "override">): string {
  return `override ${overrideKey(override)}`;
}

/** What was delivered counts, not what is planned: a rollout may keep a cluster behind. */
function usesOn(state: HubState, { feeds }: ClusterStanding): Bearing[] {
  return [...feeds].flatMap(([feed, { delivered }]) =>
    (delivered?.overrides ?? [])
      .flatMap((name) => state.overrideRevisions.get(reserved(name)) ?? [])
      .map(({ spec }) => ({ feed, override: spec.override })),
  );
}

function unchangedOn({ feeds }: ClusterStanding): string[] {
  return [...feeds].flatMap(([feed, { delivered }]) => (delivered?.overrides?.length ? [] : feed));
}

function feedVertices(state: HubState, plan: Plan, standing: Standing): Vertex[] {
  return feedsOf(plan.subscription).map((feed) => {
    const { missing, health } = feedRowOf(state, feed, plan, standing);
    const member = { state: missing ? ("Missing" as const) : health, feed };
    return { key: feedKey(feed), member, from: [ROOT_NODE] };
  });
}

/** Those that are stored for its feeds, and those that have been deleted but are still in use. */
function overrideVertices(state: HubState, plan: Plan, inUse: Bearing[]): Vertex[] {
  const feeds = feedsOf(plan.subscription).map(feedKey);
  const stored = feeds.flatMap((feed) =>
    [...state.globalizations.by("feed", feed), ...state.localizations.by("feed", feed)].map(
      (override) => ({ feed, override: overrideNameOf(override) }),
    ),
  );
  const revisions = feeds.flatMap((feed) => state.overrideRevisions.by("feed", feed));
  const waiting = new Map(
    waitingRevisions(state, revisions).map((each) => [keyOfBearing(each.spec), each.metadata.name]),
  );
  const failed = new Set(
    plan.problems.flatMap(({ override }) => (override ? keyOfBearing({ override }) : [])),
  );
  const used = new Set(inUse.map(keyOfBearing));
  const stateOf = (key: string): contract.GraphMember["state"] => {
    if (failed.has(key)) return "Failed";
    if (waiting.has(key)) return "Waiting";
    return used.has(key) ? "Released" : "Idle";
  };
  return (
    [...groupBy([...stored, ...inUse], keyOfBearing)]
      .sort(byText(([key]) => key))
      // In the order of their feeds, so that edges cross less.
      .sort(([, [a]], [, [b]]) => feeds.indexOf(a.feed) - feeds.indexOf(b.feed))
      .map(([key, bearings]) => ({
        key,
        member: { state: stateOf(key), override: bearings[0].override, waiting: waiting.get(key) },
        from: [...new Set(bearings.map(({ feed }) => feed))],
      }))
  );
}
