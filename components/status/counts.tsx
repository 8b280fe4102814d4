import clsx from "clsx";
import type { ReactNode } from "react";
import { None } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { SegmentedFilter } from "@/components/ui/tabs";
import { withParams } from "@/lib/client/urls";
import { decimal } from "@/lib/client/wording";
import type { ReplicaCount, Tally } from "@/lib/contract/common";
import { HEALTHS } from "@/lib/model/kinds/fields";
import { Status } from "./status";

const WORST_FIRST = HEALTHS.toReversed();

/** "1 unknown, 9 ready". With `list`, each count links to its rows there. */
export function TallyCounts({ tally, list }: { tally: Tally; list?: string }): ReactNode {
  const present = WORST_FIRST.filter((health) => tally[health] > 0);
  if (present.length === 0) return <None />;
  return (
    <span className="inline-flex gap-x-3 tabular-nums">
      {present.map((health) => {
        const count = (
          <Status state={health}>{`${decimal(tally[health])} ${health.toLowerCase()}`}</Status>
        );
        return list ? (
          <Link key={health} href={withParams(list, { health })} className="hover:*:underline">
            {count}
          </Link>
        ) : (
          <span key={health}>{count}</span>
        );
      })}
    </span>
  );
}

/** "2/3", or "?/3" while nobody knows how many are ready. */
export function ReadyOf(props: { ready?: number; total: number; noun: string }): ReactNode {
  const { ready, total, noun } = props;
  const words = `${ready ?? "An unknown number"} of ${total} ${noun} ready`;
  return (
    <span role="img" aria-label={words} title={words} className="whitespace-nowrap tabular-nums">
      <span className={clsx(ready === undefined && "text-muted")}>
        {ready === undefined ? "?" : decimal(ready)}
      </span>
      <span className="text-muted">/{decimal(total)}</span>
    </span>
  );
}

export function Replicas({ count }: { count: ReplicaCount | undefined }): ReactNode {
  if (!count) return <None />;
  const ratio = <ReadyOf ready={count.ready} total={count.wanted} noun="replicas" />;
  if (!count.autoscaled) return ratio;
  return (
    <span className="whitespace-nowrap">
      <span
        title="An autoscaler sets the count, and Berth leaves it alone."
        className="text-xs text-muted"
      >
        autoscaled
      </span>{" "}
      {ratio}
    </span>
  );
}

export function HealthFilter(): ReactNode {
  const options = WORST_FIRST.map((health) => ({ value: health, label: health }));
  return (
    <SegmentedFilter
      label="Status"
      param="health"
      options={[{ value: "", label: "All" }, ...options]}
    />
  );
}
