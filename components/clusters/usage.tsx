import clsx from "clsx";
import type { ReactNode } from "react";
import { ReadyOf } from "@/components/status/counts";
import { None, Unknown } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import type { Column } from "@/components/ui/table";
import { decimal, taintText } from "@/lib/client/wording";
import type { Capacity, ClusterRow } from "@/lib/contract/clusters";
import type { Taint } from "@/lib/model/kinds/fields";

export const RESOURCES = {
  cpu: { title: "CPU", unit: "", scale: 1 },
  memory: { title: "Memory", unit: " GiB", scale: 2 ** 30 },
  pods: { title: "Pods", unit: "", scale: 1 },
};
export type ResourceName = keyof typeof RESOURCES;

const NEARLY_FULL = 0.9;

/** What pods ask for, against what the nodes can give. */
export function Usage(props: { resource: ResourceName; capacity?: Capacity }): ReactNode {
  if (!props.capacity) return <Unknown />;
  const { unit, scale } = RESOURCES[props.resource];
  const { requested, allocatable } = props.capacity[props.resource];
  const share = Math.min(1, (requested ?? 0) / (allocatable || 1));
  return (
    <span title="Requested of allocatable" className="flex items-center gap-2 tabular-nums">
      <span
        className={clsx(
          "flex h-1.5 w-12 shrink-0 overflow-hidden rounded-full",
          requested === undefined ? "border border-dashed border-edge" : "bg-line",
        )}
      >
        <span
          style={{ width: share > 0 ? `max(2px, ${share * 100}%)` : 0 }}
          className={share < NEARLY_FULL ? "bg-muted" : "bg-warn"}
        />
      </span>
      <span>
        {requested === undefined ? "?" : decimal(requested / scale)}
        <span className="text-muted">{` of ${decimal(allocatable / scale)}${unit}`}</span>
      </span>
    </span>
  );
}

export function usageColumn(resource: ResourceName): Column<{ capacity?: Capacity }> {
  return {
    title: RESOURCES[resource].title,
    sort: resource,
    cell: (row) => <Usage resource={resource} capacity={row.capacity} />,
  };
}

/** `brief` leaves the domain off each key, to fit a table. */
export function Taints({ taints, brief }: { taints: Taint[]; brief?: boolean }): ReactNode {
  if (taints.length === 0) return <None />;
  const texts = taints.map(taintText);
  return (
    <span title={texts.join("\n")} className="flex flex-wrap gap-1">
      {texts.map((text) => (
        <Tag key={text} tone="warn" className="font-mono">
          {brief ? text.slice(text.indexOf("/") + 1) : text}
        </Tag>
      ))}
    </span>
  );
}

/** The nodes of a silent cluster were ready once, which says nothing about now. */
export function NodeCount({ of: { nodes, health } }: { of: ClusterRow }): ReactNode {
  if (!nodes) return <Unknown />;
  return (
    <ReadyOf
      ready={health === "Unknown" ? undefined : nodes.ready}
      total={nodes.total}
      noun="nodes"
    />
  );
}
