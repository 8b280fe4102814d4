import { type CSSProperties, type ReactNode, useState } from "react";
import { Link, TextLink } from "@/components/ui/link";
import { Scroller } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { urls, withParams } from "@/lib/client/urls";
import { decimal } from "@/lib/client/wording";
import { type FleetMap, type MapGroup, type Shading, UNGROUPED } from "@/lib/contract/fleet-map";
import { sum } from "@/lib/model/collections";
import { withLabel } from "@/lib/model/filter";
import { counted } from "@/lib/model/wording";
import { ClusterCard, type Pointed } from "./cluster-card";
import { Counts } from "./counts";
import { Tiles } from "./tiles";

const MOST_NAMED = 48;

/** The more clusters, the smaller their tiles, so that a fleet stays on one screen. */
function tileSize(clusters: number): number {
  if (clusters <= MOST_NAMED) return 24;
  return clusters <= 300 ? 28 : clusters <= 600 ? 24 : 20;
}

const ROWS = 12;

/** A group is as wide as its tiles need for some twelve rows, so that a large one is no tower. */
function widthFor(tiles: number): CSSProperties {
  const columns = Math.ceil(tiles / ROWS);
  return { flex: `${columns} 1 max(17rem, ${columns} * var(--tile))` };
}

interface MapViewProps {
  map: FleetMap;
  q: string;
  colour: Shading["colour"];
}

export function MapView({ map, q, colour }: MapViewProps): ReactNode {
  const { by, counts, groups, latest } = map;
  const app = colour === "load" ? undefined : map.app;
  const [pointed, setPointed] = useState<Pointed>();
  const total = sum(counts.map(({ count }) => count));
  const listOf = (q: string): string => withParams(urls.clusters, { q, colour, app });
  const style = { "--tile": `${tileSize(total) / 16}rem` } as CSSProperties;

  function groupOf({ value, counts, tiles }: MapGroup): ReactNode {
    const name =
      by === UNGROUPED
        ? "All clusters"
        : value === undefined
          ? `Without ${by}`
          : value || "Empty value";
    const filter = by === UNGROUPED ? q : withLabel(q, by, value);
    const list = withParams(urls.clusters, { q: filter });
    const hidden = tiles.total - tiles.items.length;
    return (
      <div
        key={JSON.stringify([value])}
        style={widthFor(tiles.items.length)}
        className="min-w-0 space-y-2 rounded-lg border p-3"
      >
        <div className="flex flex-wrap items-center justify-between gap-x-4">
          <h2 className="min-w-0">
            <Link href={list} className="hover:text-accent hover:underline">
              <span
                className={
                  value === undefined && by !== UNGROUPED
                    ? "wrap-anywhere"
                    : "font-strong wrap-anywhere"
                }
              >
                {name}
              </span>{" "}
              <span className="ml-1 text-muted tabular-nums">{decimal(tiles.total)}</span>
            </Link>
          </h2>
          <Counts {...{ counts, latest }} list={listOf(filter)} within={name} />
        </div>
        <Tiles
          label={name}
          tiles={tiles.items}
          named={total <= MOST_NAMED}
          onPoint={setPointed}
          {...{ app, latest }}
        />
        {hidden > 0 && (
          <p className="text-xs text-muted">
            And {decimal(hidden)} more, none of them worse.{" "}
            <TextLink href={list}>List them all</TextLink>
          </p>
        )}
      </div>
    );
  }

  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center gap-x-6 gap-y-1 gutter pt-3 pb-1">
        <Link
          href={withParams(urls.clusters, { q })}
          className="font-strong hover:text-accent hover:underline"
        >
          <span role="status">{counted(total, "cluster")}</span>
        </Link>
        <Counts {...{ counts, latest }} list={listOf(q)} />
        <span className="ml-auto text-xs text-muted max-lg:hidden">
          {colour === "load"
            ? "Requested CPU or memory, whichever is fuller"
            : "Arrow keys move within a group"}
        </span>
        <Pager of={groups} />
      </div>
      <Scroller className="gutter pt-2 pb-6">
        <div style={style} className="flex flex-wrap gap-3">
          {groups.items.map(groupOf)}
        </div>
      </Scroller>
      {pointed && <ClusterCard {...pointed} />}
    </>
  );
}
