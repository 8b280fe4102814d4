import clsx from "clsx";
import { Ban, Check, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { Status } from "@/components/status/status";
import { Tag } from "@/components/ui/facts";
import { More } from "@/components/ui/pager";
import type { AssignmentView, NodeTile } from "@/lib/contract/node-groups";
import { counted } from "@/lib/model/wording";

const PACK_LOOKS = {
  Use: { icon: Check, ink: "text-ok", fill: "bg-ok" },
  Avoid: { icon: Minus, ink: "text-warn", fill: "bg-warn" },
  Deny: { icon: Ban, ink: "text-muted", fill: "bg-muted" },
};

function percentOf({ fullness }: NodeTile): string {
  if (fullness === undefined) return "size unknown";
  return fullness > 0 && fullness < 1 ? "<1%" : `${Math.round(fullness)}%`;
}

function sizeOf({ fullness = 0 }: NodeTile): string {
  return fullness > 0 ? `max(2px, ${Math.min(fullness, 100)}%)` : "0";
}

function fillOf({ pack }: NodeTile): string {
  return pack ? PACK_LOOKS[pack].fill : "bg-accent";
}

/** Assigned against wanted. */
export function Count({ of: { nodes, wanted, isDefault } }: { of: AssignmentView }): ReactNode {
  if (isDefault)
    return <span className="tabular-nums">{counted(nodes.total, "node")}, the rest</span>;
  const text = `${nodes.total} of ${wanted}`;
  return nodes.total < wanted ? (
    <Status state="Unmet">{text}</Status>
  ) : (
    <span className="tabular-nums">{text}</span>
  );
}

export function Traits({ of: { effect, fullPercent } }: { of: AssignmentView }): ReactNode {
  return (
    <>
      {effect && <Tag>Taint {effect}</Tag>}
      {fullPercent !== undefined && <Tag>PackLeft, full above {fullPercent}%</Tag>}
    </>
  );
}

/** One small gauge for each node, for a table's row. */
export function NodeStrip({ nodes }: { nodes: AssignmentView["nodes"] }): ReactNode {
  const describe = (node: NodeTile): string =>
    [node.name, percentOf(node), node.pack, node.closed].filter(Boolean).join(", ");
  return (
    <span className="flex flex-wrap items-center gap-0.5">
      {nodes.items.map((node) => (
        <span
          key={node.name}
          role="img"
          aria-label={describe(node)}
          title={describe(node)}
          className={clsx(
            "flex h-5 w-3 items-end overflow-hidden rounded-xs border border-edge",
            node.pack === "Deny" && "border-dashed",
            node.closed && "bg-bad-mark",
          )}
        >
          <span className={clsx("w-full", fillOf(node))} style={{ height: sizeOf(node) }} />
        </span>
      ))}
      {nodes.total > nodes.items.length && (
        <span className="text-xs text-muted">+{nodes.total - nodes.items.length}</span>
      )}
    </span>
  );
}

/** `fullPercent` is marked on each gauge. */
export function NodeMap({
  nodes,
  fullPercent,
}: Pick<AssignmentView, "nodes" | "fullPercent">): ReactNode {
  return (
    <>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] gap-2">
        {nodes.items.map((node) => (
          <li key={node.name} className="space-y-1.5 frame px-3 py-2">
            <p className="truncate font-mono text-xs" title={node.name}>
              {node.name}
            </p>
            <div aria-hidden className="relative h-1.5 rounded-full bg-hover">
              <div
                className={clsx("h-full rounded-full", fillOf(node))}
                style={{ width: sizeOf(node) }}
              />
              {fullPercent !== undefined && (
                <div
                  className="absolute -inset-y-0.5 w-px bg-muted"
                  style={{ left: `${fullPercent}%` }}
                />
              )}
            </div>
            <p className="flex items-center gap-2 text-muted">
              <span className="mr-auto tabular-nums">
                {percentOf(node)}
                {node.fullness !== undefined && " full"}
              </span>
              {node.closed && <Tag tone="warn">{node.closed}</Tag>}
              {node.pack && <Pack state={node.pack} />}
            </p>
          </li>
        ))}
      </ul>
      <More of={nodes} />
    </>
  );
}

function Pack({ state }: { state: keyof typeof PACK_LOOKS }): ReactNode {
  const { icon: Icon, ink } = PACK_LOOKS[state];
  return (
    <span className="inline-flex items-center gap-1 text-ink">
      <Icon strokeWidth={2.5} className={clsx("size-3.5", ink)} /> {state}
    </span>
  );
}
