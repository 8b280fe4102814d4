import clsx from "clsx";
import { Fragment, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { Status } from "@/components/status/status";
import { Link, ParamLink } from "@/components/ui/link";
import type { Graph } from "@/lib/contract/graph";
import { type Box, type GraphColumn, neighbour, pathsThrough, STATE_WORDS } from "./nodes";

/** In quarters of a rem, as the classes below have them. Every box has the same height, so edges are drawn without measuring anything. */
const ROW = 15;
const BOX = 13;

interface DiagramProps {
  columns: GraphColumn[];
  edges: Graph["edges"];
}

/** Columns joined by curves. A phone stacks the columns, and says in words what leads to each box. */
export function Diagram({ columns, edges }: DiagramProps): ReactNode {
  const prefix = useId();
  const [active, setActive] = useState<string>();
  const lit = active ? pathsThrough(active, edges) : undefined;
  const titles = new Map(columns.flatMap(({ boxes }) => boxes.map((box) => [box.id, box.title])));

  function move(event: KeyboardEvent, from: string): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = neighbour(from, event.key, columns, edges);
    if (!next) return;
    event.preventDefault();
    document.getElementById(prefix + next.id)?.focus();
  }

  return (
    <div className="grid max-w-[110rem] grid-cols-1 gap-y-5 md:grid-cols-[3fr_0.7fr_4fr_1.2fr_4fr_1.2fr_4fr]">
      {columns.map(({ title, boxes }, index) => (
        <Fragment key={title}>
          {index > 0 && (
            <Edges left={columns[index - 1]?.boxes ?? []} right={boxes} edges={edges} lit={lit} />
          )}
          <div className="min-w-0">
            <h3 className="h-6 text-xs text-muted">{title}</h3>
            {boxes.length === 0 && <p className="text-muted">None</p>}
            <ul aria-label={title} className="max-md:space-y-2">
              {boxes.map((box) => (
                <li
                  key={box.id}
                  className="md:h-15"
                  onKeyDown={(event) => move(event, box.id)}
                  onFocus={() => setActive(box.id)}
                  onBlur={() => setActive(undefined)}
                  onPointerEnter={() => setActive(box.id)}
                  onPointerLeave={() => setActive(undefined)}
                >
                  <Node
                    id={prefix + box.id}
                    box={box}
                    isLit={lit?.has(box.id) ?? false}
                    from={edges.flatMap(({ from, to }) =>
                      index > 1 && to === box.id ? (titles.get(from) ?? []) : [],
                    )}
                  />
                </li>
              ))}
            </ul>
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function Node(props: { id: string; box: Box; isLit: boolean; from: string[] }): ReactNode {
  const { id, box, isLit, from } = props;
  const shared = {
    id,
    title: box.title,
    className: clsx(
      "relative flex flex-col justify-center rounded-lg border px-3 py-1.5 md:h-13",
      isLit ? "border-accent bg-accent-soft" : "border-edge bg-canvas",
      box.params && "shadow-[3px_3px_0_-1px_var(--color-canvas),3px_3px_var(--color-edge)]",
      !box.state && "border-dashed",
    ),
    children: (
      <>
        <span className="truncate font-strong">{box.title}</span>{" "}
        <span className="flex gap-2 overflow-hidden text-xs">
          {box.state && <Status state={box.state}>{STATE_WORDS[box.state]}</Status>}{" "}
          <span className="truncate text-muted">{box.detail}</span>
        </span>{" "}
        {from.length > 0 && (
          <span className="text-xs wrap-anywhere text-muted md:sr-only">
            From {from.join(", ")}
          </span>
        )}
      </>
    ),
  };
  if (box.params) return <ParamLink params={box.params} {...shared} />;
  return box.href ? <Link href={box.href} {...shared} /> : <div tabIndex={0} {...shared} />;
}

interface EdgesProps extends Pick<Graph, "edges"> {
  left: Box[];
  right: Box[];
  lit?: Set<string>;
}

function Edges({ left, right, edges, lit }: EdgesProps): ReactNode {
  const height = Math.max(left.length, right.length, 1) * ROW;
  const curves = edges.flatMap(({ from, to }) => {
    const start = left.findIndex(({ id }) => id === from);
    const end = right.findIndex(({ id }) => id === to);
    if (start < 0 || end < 0) return [];
    const [y1, y2] = [start, end].map((row) => row * ROW + BOX / 2);
    const isLit = lit?.has(from) && lit.has(to);
    return (
      <path
        key={`${from} ${to}`}
        d={`M0 ${y1} C50 ${y1} 50 ${y2} 100 ${y2}`}
        vectorEffect="non-scaling-stroke"
        className={isLit ? "stroke-accent stroke-2" : lit ? "stroke-line" : "stroke-muted/70"}
      />
    );
  });
  return (
    <svg
      aria-hidden
      viewBox={`0 0 100 ${height}`}
      preserveAspectRatio="none"
      style={{ height: `${height / 4}rem` }}
      className="mt-6 w-full min-w-0 fill-none max-md:hidden"
    >
      {curves}
    </svg>
  );
}
