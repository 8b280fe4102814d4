import type { InputOf } from "@/lib/contract/endpoint";
import * as contract from "@/lib/contract/fleet-map";
import { groupBy, mostCommon } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import { REGION } from "@/lib/model/labels";
import { IDENTITY_LABELS } from "@/lib/model/marks";
import { byText, compareText, keyOf } from "@/lib/model/object";
import type { ManagedCluster, Subscription } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import type { Context } from "./context";
import { visibleState } from "./hub-view";
import { BY_METADATA, fitting, pageOf, select } from "./lists";
import { rankOf, shaderOf } from "./shades";

const MOST = { groups: 60, tiles: 2000, tileBytes: 140_000, choices: 100 };
/** No label has this value, and it sorts after all that do. */
const NO_VALUE = "~";

type Group = { value: string; tiles: contract.Tile[]; counts: contract.ShadeCounts };

export function getFleetMap(
  { fleet }: Context,
  input: InputOf<typeof contract.getFleetMap>,
): contract.FleetMap {
  const state = visibleState(fleet);
  const keys = state.clusters.derived(labelKeys);
  const apps = state.subscriptions.derived(widest);
  const by = input.by ?? [REGION, "region"].find((key) => keys.includes(key)) ?? contract.UNGROUPED;
  const app = input.app ?? (input.colour === "revision" ? apps[0] : undefined);
  const shadeOf = shaderOf(state, { ...input, app });
  const tileOf = (cluster: ManagedCluster): contract.Tile => {
    const { name, namespace } = cluster.metadata;
    return { name, namespace: namespace === name ? undefined : namespace, shade: shadeOf(cluster) };
  };

  const clusters = fitting(state.clusters.all(), input.q, BY_METADATA);
  const grouped = groupBy(clusters, ({ metadata }) => labelOf(metadata.labels, by) ?? NO_VALUE);
  const groups = [...grouped].map(([value, members]): Group => {
    const tiles = members.map(tileOf);
    return { value, tiles, counts: countsOf(tiles) };
  });
  const urgency = ({ counts: [first] }: Group): number =>
    groups.length > MOST.groups && first ? rankOf(first.shade) : 0;
  groups.sort((a, b) => urgency(a) - urgency(b) || compareText(a.value, b.value));

  const page = pageOf(groups, { page: input.page, size: MOST.groups }, (group) => group);
  const limit = tilesPerGroup(page.items);
  return {
    by,
    app,
    latest: latestOf(state, app),
    counts: countsOf(groups.flatMap(({ tiles }) => tiles)),
    groups: { ...page, items: page.items.map((group) => viewOf(group, limit)) },
    keys,
    apps: apps.toSorted(),
  };
}

function latestOf(state: HubState, app: string | undefined): number | undefined {
  return app ? state.subscriptions.get(app)?.status?.revision : undefined;
}

function countsOf(tiles: contract.Tile[]): contract.ShadeCounts {
  return [...groupBy(tiles, ({ shade }) => shade)]
    .map(([shade, { length }]) => ({ shade, count: length }))
    .sort((a, b) => rankOf(a.shade) - rankOf(b.shade));
}

/** Small groups stay whole, and large ones share the room that is left. */
function tilesPerGroup(groups: Group[]): number {
  const bytes = groups
    .flatMap(({ tiles }) => tiles)
    .reduce((most, tile) => Math.max(most, JSON.stringify(tile).length + 1), 1);
  let room = Math.min(MOST.tiles, MOST.tileBytes / bytes);
  const sizes = groups.map(({ tiles }) => tiles.length).sort((a, b) => a - b);
  for (const [place, size] of sizes.entries()) {
    const share = Math.floor(room / (sizes.length - place));
    if (size > share) return share;
    room -= size;
  }
  return Infinity;
}

function viewOf({ value, tiles, counts }: Group, limit: number): contract.MapGroup {
  const byName = byText(({ name, namespace = "" }: contract.Tile) => `${name} ${namespace}`);
  const kept = tiles
    .sort((a, b) => rankOf(a.shade) - rankOf(b.shade) || byName(a, b))
    .slice(0, limit);
  return {
    value: value === NO_VALUE ? undefined : value,
    counts,
    tiles: { items: kept, total: tiles.length },
  };
}

function labelKeys(clusters: ManagedCluster[]): string[] {
  return mostCommon(clusters.flatMap(({ metadata }) => Object.keys(metadata.labels ?? {})))
    .filter((key) => !IDENTITY_LABELS.includes(key))
    .slice(0, MOST.choices)
    .sort();
}

function widest(subscriptions: Subscription[]): string[] {
  return select(
    subscriptions,
    { q: "", order: "asc" },
    {
      ...BY_METADATA,
      order: ({ metadata, status }) => [-(status?.desiredReleases ?? 0), keyOf(metadata)],
    },
  )
    .slice(0, MOST.choices)
    .map(({ metadata }) => keyOf(metadata));
}
