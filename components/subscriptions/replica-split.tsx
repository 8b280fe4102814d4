import clsx from "clsx";
import type { ReactNode } from "react";
import { Name } from "@/components/objects/links";
import { Section } from "@/components/ui/page";
import type { Health, ReplicaCount } from "@/lib/contract/common";
import type { MatrixColumn, MatrixFeed, SubscriptionDetail } from "@/lib/contract/subscriptions";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

const MOST_COPIES = 6;

/** One bar for each workload, cut between its clusters, with a block for each replica. */
export function ReplicaSplit({ matrix }: Pick<SubscriptionDetail, "matrix">): ReactNode {
  const bars = matrix.feeds.flatMap((row, index) => {
    const shares = sharesOf(matrix.columns.items, index);
    if (shares.length === 0 && row.unplaced === 0) return [];
    // Dozens of equal copies say nothing that the matrix does not.
    const isEven = shares.every(({ wanted }) => wanted === shares[0]?.wanted);
    if (!row.divided && isEven && shares.length > MOST_COPIES) return [];
    return <Bar key={feedKey(row.feed)} row={row} shares={shares} />;
  });
  if (bars.length === 0) return null;
  return (
    <Section title="Replica split" hint="A filled block is a ready replica.">
      <div className="divide-y frame">{bars}</div>
    </Section>
  );
}

interface Share extends ReplicaCount {
  key: string;
  title: string;
  health: Health;
  detail: string;
}

function sharesOf(clusters: MatrixColumn[], feedIndex: number): Share[] {
  return clusters.flatMap((cluster) => {
    const cell = cluster.cells[feedIndex];
    if (!cell?.replicas) return [];
    const { ready, wanted } = cell.replicas;
    const readiness =
      ready === undefined ? "readiness unknown" : ready < wanted && `${ready} ready`;
    const weight = cluster.weight !== undefined && `weight ${cluster.weight}`;
    const detail = [counted(wanted, "replica"), readiness, weight].filter(Boolean).join(" · ");
    return { key: keyOf(cluster), title: cluster.name, health: cell.health, ready, wanted, detail };
  });
}

function Bar({ row, shares }: { row: MatrixFeed; shares: Share[] }): ReactNode {
  const total = counted((row.replicas?.wanted ?? 0) + row.unplaced, "replica");
  const unplaced = { ready: 0, wanted: row.unplaced, detail: counted(row.unplaced, "replica") };
  return (
    <figure aria-label={`Replicas of ${describe(row.feed)}`} className="space-y-2.5 p-3">
      <figcaption className="flex flex-wrap justify-between gap-x-4">
        <Name of={row.feed} />
        <span className="text-muted">
          {row.divided ? `${total}, divided between the clusters` : `${total}, a copy per cluster`}
        </span>
      </figcaption>
      <ul className="flex flex-wrap gap-x-6 gap-y-3">
        {shares.map(({ key, ...share }) => (
          <Segment key={key} {...share} />
        ))}
        {row.unplaced > 0 && <Segment title="Unplaced" health="Failed" {...unplaced} />}
      </ul>
    </figure>
  );
}

/** With more replicas than this, a block stands for several. */
const MOST_BLOCKS = 32;

const NOT_READY: Record<Health, string> = {
  Ready: "border-edge",
  Progressing: "border-busy bg-busy-soft",
  Unknown: "border-dashed border-muted",
  Failed: "border-bad bg-bad-soft",
};

function Segment({ title, detail, health, ready = 0, wanted }: Omit<Share, "key">): ReactNode {
  const blocks = Math.min(wanted, MOST_BLOCKS);
  const filled = Math.floor((ready * blocks) / wanted);
  return (
    <li style={{ flexGrow: wanted }} className="min-w-28 basis-0">
      <div aria-hidden className="flex h-3 gap-[3px]">
        {blocks === 0 && <span className="flex-1 self-center border-t border-edge" />}
        {Array.from({ length: blocks }, (_, index) => (
          <span
            key={index}
            className={clsx(
              "flex-1 rounded-xs border transition-colors",
              index < filled ? "border-transparent bg-ok/70" : NOT_READY[health],
            )}
          />
        ))}
      </div>
      <p className="mt-1.5 truncate font-strong">{title}</p>
      <p className="text-xs text-muted tabular-nums">{detail}</p>
    </li>
  );
}
