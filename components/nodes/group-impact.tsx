import type { ReactNode } from "react";
import { Status } from "@/components/status/status";
import { LocalTable } from "@/components/ui/local-table";
import { Notice } from "@/components/ui/notice";
import { More } from "@/components/ui/pager";
import type { Column } from "@/components/ui/table";
import type { GroupImpact } from "@/lib/contract/node-groups";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

const COLUMNS: Column<GroupImpact["nodes"]["items"][number]>[] = [
  {
    title: "Node",
    rank: ({ name }) => name,
    cell: ({ name }) => <code className="text-xs">{name}</code>,
  },
  {
    title: "Now",
    rank: ({ before }) => before,
    type: "wrapping",
    cell: ({ before }) => <span className="text-muted">{before}</span>,
  },
  {
    title: "After this change",
    rank: ({ after }) => after,
    type: "wrapping",
    cell: ({ after }) => after,
  },
];

/** Evictions first, then the nodes. */
export function GroupImpactView({ impact }: { impact: GroupImpact }): ReactNode {
  const { cluster, group, assignments, nodes, evictions, unknown } = impact;
  return (
    <article aria-label={`Nodes of ${group} on ${cluster}`} className="space-y-3">
      <h3 className="flex flex-wrap justify-between gap-x-4">
        <span className="font-strong">
          Nodes of {group} on {cluster}
        </span>
        <span className="flex flex-wrap gap-x-4 text-muted tabular-nums">
          {assignments.map(({ name, wanted, before, after }) => {
            const text = `${name} ${before === after ? after : `${before} → ${after}`}`;
            return after < wanted ? (
              <Status key={name} state="Unmet">
                {text} of {wanted}
              </Status>
            ) : (
              <span key={name}>{text}</span>
            );
          })}
        </span>
      </h3>
      {evictions.total > 0 && (
        <Notice tone="bad" title={`A new taint evicts ${counted(evictions.total, "running pod")}`}>
          <ul>
            {evictions.items.map((pod) => (
              <li key={keyOf(pod)}>
                <code className="text-xs">{keyOf(pod)}</code> from {pod.node}
                {pod.afterSeconds > 0 && `, after ${pod.afterSeconds} s`}
              </li>
            ))}
          </ul>
          <More of={evictions} />
        </Notice>
      )}
      {unknown && (
        <Notice tone="warn" title="This may not be all">
          {unknown}
        </Notice>
      )}
      <LocalTable
        label={`Nodes that change on ${cluster}`}
        noun="node"
        scope="assigned"
        columns={COLUMNS}
        of={nodes}
        keyOf={({ name }) => name}
        empty="No node changes."
      />
    </article>
  );
}
