import clsx from "clsx";
import { useRouter } from "next/navigation";
import {
  type KeyboardEvent,
  memo,
  type MouseEvent,
  type ReactNode,
  type SyntheticEvent,
  useState,
} from "react";
import { useSteadyRows } from "@/components/ui/steady-rows";
import { cellParams, urls, withParams } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import type { Tile } from "@/lib/contract/fleet-map";
import { keyOf, namedBy } from "@/lib/model/object";
import type { Pointed } from "./cluster-card";
import { lookOf, Swatch } from "./looks";

interface TilesProps {
  label: string;
  tiles: Tile[];
  latest?: number;
  /** The Subscription that the shades are about. */
  app?: string;
  /** The fleet is small enough to write each name out. */
  named: boolean;
  onPoint: (pointed: Pointed | undefined) => void;
}

function clusterOf({ name, namespace = name }: Tile): Named {
  return { namespace, name };
}

function hrefOf(tile: Tile, app: string | undefined): string {
  const cluster = clusterOf(tile);
  if (!app) return urls.cluster(cluster);
  if (tile.shade === "NotPlaced") return urls.placement(namedBy(app), cluster);
  return withParams(urls.subscription(namedBy(app)), { ...cellParams(cluster), q: keyOf(cluster) });
}

/** One tab stop, in which the arrow keys move. Its events are handled here, not by a thousand links. */
export function Tiles({ label, latest, app, named, onPoint, ...props }: TilesProps): ReactNode {
  const { rows: tiles, holdProps } = useSteadyRows(props.tiles, (tile) => keyOf(clusterOf(tile)));
  const router = useRouter();
  const [visited, setVisited] = useState<string>();
  const keys = tiles.map((tile) => keyOf(clusterOf(tile)));
  const stop = Math.max(0, keys.indexOf(visited ?? ""));

  function point(event: SyntheticEvent): void {
    const link = linkOf(event);
    const cluster = link?.dataset.cluster;
    if (link && cluster) onPoint({ cluster, box: link.getBoundingClientRect() });
    if (event.type === "focus") setVisited(cluster);
  }

  function open(event: MouseEvent): void {
    const href = linkOf(event)?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.push(href);
  }

  return (
    <div {...holdProps}>
      <div
        role="toolbar"
        aria-label={label}
        className={
          named
            ? "grid grid-cols-[repeat(auto-fill,minmax(9rem,1fr))] gap-1"
            : "grid grid-cols-[repeat(auto-fill,var(--tile))] justify-between gap-[3px]"
        }
        onClick={open}
        onKeyDown={(event) => (event.key === "Escape" ? onPoint(undefined) : move(event))}
        onPointerOver={point}
        onFocus={point}
        onPointerLeave={() => onPoint(undefined)}
        onBlur={() => onPoint(undefined)}
      >
        {tiles.map((tile, index) => (
          <TileLink
            key={keys[index]}
            cluster={keys[index]}
            href={hrefOf(tile, app)}
            name={tile.name}
            shade={tile.shade}
            isStop={index === stop}
            {...{ latest, named }}
          />
        ))}
      </div>
    </div>
  );
}

function linkOf({ target }: SyntheticEvent): HTMLAnchorElement | null {
  return target instanceof Element ? target.closest("a") : null;
}

function move(event: KeyboardEvent<HTMLElement>): void {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const links = [...event.currentTarget.querySelectorAll("a")];
  const at = links.findIndex((link) => link === event.target);
  const row = getComputedStyle(event.currentTarget).gridTemplateColumns.split(" ").length;
  const to = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: at - row,
    ArrowDown: at + row,
    Home: 0,
    End: links.length - 1,
  }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
}

interface TileLinkProps extends Pick<TilesProps, "latest" | "named">, Pick<Tile, "name" | "shade"> {
  cluster?: string;
  href: string;
  isStop: boolean;
}

/** Its props are plain values, so that an update of the fleet draws only the tiles that changed. */
const TileLink = memo(function TileLink(props: TileLinkProps): ReactNode {
  const { cluster, href, name, shade, latest, named, isStop } = props;
  const look = lookOf(shade, latest);
  return (
    <a
      href={href}
      data-cluster={cluster}
      aria-label={`${name}: ${look.word}`}
      tabIndex={isStop ? 0 : -1}
      className={clsx(
        named
          ? "flex h-9 items-center gap-2 rounded-md px-1.5 hover:bg-hover"
          : "rounded-[22%] outline-ink hover:outline-2",
      )}
    >
      <Swatch look={look} />
      {named && <span className="truncate">{name}</span>}
    </a>
  );
});
