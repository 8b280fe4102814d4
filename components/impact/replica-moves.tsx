import clsx from "clsx";
import type { ReactNode } from "react";
import { None } from "@/components/ui/empty";
import { LocalTable } from "@/components/ui/local-table";
import type { Column } from "@/components/ui/table";
import type { ClusterImpact } from "@/lib/contract/changes";
import type { Feed, Some } from "@/lib/contract/common";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { ActionTag } from "./action-tag";

type Move = ClusterImpact["replicas"][number];

/** Each cluster, what happens to it, and the replicas of each workload before and after. */
export function ReplicaMoves({ of }: { of: Some<ClusterImpact> }): ReactNode {
  if (of.total === 0) return null;
  const moves = of.items.flatMap((cluster) => cluster.replicas);
  const workloads = new Map(moves.map(({ feed }) => [feedKey(feed), feed]));
  const most = Math.max(1, ...moves.flatMap(({ before = 0, after = 0 }) => [before, after]));
  const columns: Column<ClusterImpact>[] = [
    {
      title: "Cluster",
      rank: (row) => row.name,
      cell: (row) => <span className="font-strong">{row.name}</span>,
    },
    {
      title: "Change",
      rank: (row) => `${row.change} ${row.note ?? ""}`,
      type: "wrapping",
      cell: (row) => (
        <span className="flex flex-wrap items-center gap-x-2 text-muted">
          <ActionTag action={row.change} />
          {row.note}
        </span>
      ),
    },
    ...[...workloads.values()].map((feed) => workloadColumn(feed, most, workloads.size)),
  ];
  return (
    <LocalTable
      label="Clusters and replicas"
      noun="cluster"
      scope="replicas"
      columns={columns}
      of={of}
      keyOf={keyOf}
    />
  );
}

function workloadColumn(feed: Feed, most: number, columns: number): Column<ClusterImpact> {
  const moveIn = (moves: Move[]): Move | undefined =>
    moves.find((move) => feedKey(move.feed) === feedKey(feed));
  return {
    title: `Replicas of ${describe(feed)}`,
    rank: ({ replicas }) => {
      const { before = 0, after = 0 } = moveIn(replicas) ?? {};
      return after - before;
    },
    // Alone, it keeps its width against a long note.
    type: columns === 1 ? "bar" : "wrapping",
    cell: ({ replicas }) => {
      const move = moveIn(replicas);
      return move ? <ReplicaMove move={move} most={most} /> : <None />;
    },
  };
}

function ReplicaMove({ move, most }: { move: Move; most: number }): ReactNode {
  const { before = 0, after = 0 } = move;
  const width = (count: number): { width: string } => ({ width: `${(count / most) * 100}%` });
  return (
    <span className="flex items-center gap-3 tabular-nums">
      <span className="min-w-12 whitespace-nowrap">
        {before !== after && <span className="text-muted">{before} → </span>}
        <span className={clsx(before !== after && "font-strong")}>{after}</span>
      </span>
      <span aria-hidden className="flex h-2 min-w-8 flex-1 *:rounded-xs">
        <span style={width(Math.min(before, after))} className="bg-edge" />
        <span
          style={width(Math.abs(after - before))}
          className={after > before ? "bg-ok/70" : "bg-bad/70"}
        />
      </span>
    </span>
  );
}
