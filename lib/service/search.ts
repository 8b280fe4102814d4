import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import * as contract from "@/lib/contract/search";
import { kindOfRule } from "@/lib/engine/nodes/rules-report";
import { waitingRevisions } from "@/lib/engine/overrides/inbox";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { oncePerObject } from "@/lib/model/collections";
import { feedOf, pickFeed } from "@/lib/model/feed";
import { parseFilter } from "@/lib/model/filter";
import type { HubState } from "@/lib/model/hub-state";
import { APPS, VALET } from "@/lib/model/kinds/define";
import { keyOf, type KubeObject } from "@/lib/model/object";
import { type ClusterInventory, nodeAssignmentGroups } from "@/lib/model/resources";
import type { Context } from "./context";
import { allFeeds, byFeed } from "./feeds";
import { visibleState } from "./hub-view";
import { select, some } from "./lists";
import { named } from "./lookups";
import { allOverrides } from "./overrides";
import { meets } from "./rights";
import { storedHealth } from "./standings";

const HITS_OF_KIND = 5;

type Entry = Omit<contract.Hit, "exact"> & { labels?: Record<string, string> };

function entryOf(object: KubeObject): Entry {
  return { object: feedOf(object), labels: object.metadata.labels };
}

/** Kept with each inventory, since a fleet has many more nodes than anything else. */
const entriesIn = oncePerObject((inventory: ClusterInventory) => {
  const { nodes, groups = [], rules } = inventory.spec;
  const cluster = named(inventory);
  const { apiVersion, kind } = nodeAssignmentGroups;
  return {
    nodes: nodes.map(({ name, labels }): Entry => ({
      object: { apiVersion: "v1", kind: "Node", name },
      labels,
      cluster,
    })),
    groups: groups.map(({ name }): Entry => ({ object: { apiVersion, kind, name }, cluster })),
    rules: (rules?.items ?? []).map((rule): Entry => ({
      object: pickFeed({ ...rule, apiVersion: VALET, kind: kindOfRule(rule) }),
      cluster,
    })),
  };
});

const inMembers =
  (part: keyof ReturnType<typeof entriesIn>) =>
  (state: HubState): Entry[] =>
    state.inventories.all().flatMap((inventory) => entriesIn(inventory)[part]);

const ENTRIES: Record<contract.Searched, (state: HubState) => Entry[]> = {
  subscriptions: (state) =>
    state.subscriptions.all().map((each) => ({ ...entryOf(each), health: storedHealth(each) })),
  clusters: (state) =>
    state.clusters.all().map((each) => ({ ...entryOf(each), health: clusterOf(each).health })),
  works: (state) => state.works.all().map(entryOf),
  feeds: (state) => {
    const { labels } = byFeed(state);
    return allFeeds(state).map((feed) => ({ object: pickFeed(feed), labels: labels?.(feed) }));
  },
  overrides: (state) => allOverrides(state).map(entryOf),
  rollouts: (state) => state.rolloutPolicies.all().map(entryOf),
  approvals: (state) =>
    waitingRevisions(state).map(({ metadata, spec }) => ({
      object: { apiVersion: APPS, ...spec.override },
      revision: metadata.name,
    })),
  grants: (state) => state.grants.all().map(entryOf),
  groups: inMembers("groups"),
  rules: inMembers("rules"),
  nodes: inMembers("nodes"),
};

/** The pages of these take the rule `readFleet`. A team's view of the hub narrows the others. */
const OF_WHOLE_HUB: contract.Searched[] = ["groups", "rules"];
const AT_FIRST: contract.Searched[] = ["subscriptions", "clusters"];

/** 0 for the whole name, 1 for its start, 2 for a part of it, and 3 if the words are elsewhere. */
function distance({ object }: Entry, words: string[]): number {
  const name = object.name.toLowerCase();
  const word = words.at(-1) ?? "";
  if (word === name || word === keyOf(object)) return 0;
  return name.startsWith(word) ? 1 : name.includes(word) ? 2 : 3;
}

export function search(
  context: Context,
  { q }: InputOf<typeof contract.search>,
): OutputOf<typeof contract.search> {
  const state = visibleState(context.fleet);
  const isTeamOnly = !meets(context, "readFleet");
  const { words } = parseFilter(q);
  const types = (q.trim() ? contract.SEARCHED : AT_FIRST).filter(
    (type) => !(isTeamOnly && OF_WHOLE_HUB.includes(type)),
  );
  const groups = types.flatMap((type) => {
    const found = select(
      ENTRIES[type](state),
      { q, order: "asc" },
      {
        text: ({ object }) => `${object.kind} ${keyOf(object)}`,
        labels: ({ labels }) => labels,
        order: (entry) => [
          distance(entry, words),
          entry.object.name,
          entry.object.namespace ?? entry.cluster?.name ?? "",
          entry.object.kind,
        ],
      },
    );
    const hits = some(found, HITS_OF_KIND, ({ labels, ...entry }) => ({
      ...entry,
      exact: distance(entry, words) === 0,
    }));
    return found[0] ? [{ type, hits, best: distance(found[0], words) }] : [];
  });
  return { groups: groups.sort((a, b) => a.best - b.best).map(({ best, ...group }) => group) };
}
