import clsx from "clsx";
import type { ReactNode } from "react";
import { Name } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { ParamLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { listed } from "@/lib/client/wording";
import type { DomainSplit, Explanation } from "@/lib/contract/placement";
import { describe, feedKey } from "@/lib/model/feed";

const ROW = "flex h-8 items-center gap-3 px-3";

export function DomainSplits(props: Pick<Explanation, "splits" | "workloads">): ReactNode {
  const unplacedOf = ({ feed }: DomainSplit): number =>
    props.workloads.find((each) => feedKey(each.feed) === feedKey(feed))?.unplaced ?? 0;
  const splits = props.splits.filter(({ domains }) => domains.total > 0);
  if (splits.length === 0) return null;
  return (
    <Section title="Topology" hint="Skew is the fullest domain less the emptiest.">
      {splits.map((split, index) => (
        <Split key={index} split={split} unplaced={unplacedOf(split)} />
      ))}
    </Section>
  );
}

function Split({ split, unplaced }: { split: DomainSplit; unplaced: number }): ReactNode {
  const { feed, key, constraint, skew, domains } = split;
  const fullest = Math.max(...domains.items.map(({ replicas }) => replicas));
  // The skew is measured from the emptiest domain, which a list that is cut short may not have.
  const limit =
    constraint && domains.total === domains.items.length
      ? fullest - skew + constraint.maxSkew
      : undefined;
  const scale = Math.max(1, fullest, unplaced, limit ?? 0);
  return (
    <figure aria-label={`${describe(feed)} by ${key}`} className="frame">
      <figcaption className="flex min-h-9 flex-wrap items-center gap-x-1.5 border-b px-3 py-1.5 wrap-anywhere">
        <Name of={{ name: feed.name }} /> <span className="text-muted">by</span>{" "}
        <code className="text-xs">{key}</code>
      </figcaption>
      <ul className="py-1">
        {domains.items.map(({ value, replicas, clusters }) => (
          <li key={value}>
            <ParamLink
              params={{ q: `${key}=${value}`, step: "", page: "" }}
              className={clsx(ROW, "-outline-offset-2 hover:bg-hover")}
            >
              <Share title={value} count={replicas} scale={scale} limit={limit}>
                {listed(clusters, 1)}
              </Share>
            </ParamLink>
          </li>
        ))}
        {unplaced > 0 && (
          <li className={clsx(ROW, "text-bad")}>
            <Share title="Unplaced" count={unplaced} scale={scale} isUnplaced />
          </li>
        )}
      </ul>
      <div className="flex min-h-9 flex-wrap items-center justify-between gap-x-4 border-t bg-subtle px-3 py-1.5">
        <Skew split={split} />
        <More of={domains} />
        {limit !== undefined && (
          <span className="flex items-center gap-1.5 text-xs text-muted">
            <span className="h-3.5 border-l-2 border-ink" /> At most {limit} in one
          </span>
        )}
      </div>
    </figure>
  );
}

interface ShareProps {
  title: string;
  count: number;
  /** The count that fills the bar. */
  scale: number;
  /** The most that the constraint allows. */
  limit?: number;
  isUnplaced?: boolean;
  children?: string;
}

function Share({ title, count, scale, limit, isUnplaced, children }: ShareProps): ReactNode {
  const percent = (part: number): string => `${(part / scale) * 100}%`;
  const within = Math.min(count, limit ?? count);
  return (
    <>
      <span title={title} className="w-24 shrink-0 truncate">
        {title}
      </span>{" "}
      <span className="min-w-[4ch] text-right font-strong tabular-nums">{count}</span>{" "}
      <span aria-hidden className="relative flex h-full flex-1 items-center">
        {within > 0 && (
          <span
            style={{ width: percent(within) }}
            className={clsx(
              "h-3 rounded-xs",
              isUnplaced ? "border border-bad bg-bad-soft" : "bg-ok/70",
            )}
          />
        )}
        <span style={{ width: percent(count - within) }} className="h-3 rounded-xs bg-warn/80" />
        {limit !== undefined && (
          <span
            style={{ left: percent(limit) }}
            className="absolute h-full border-l-2 border-ink"
          />
        )}
      </span>
      <span title={children} className="w-32 truncate text-right text-xs text-muted max-sm:hidden">
        {children}
      </span>
    </>
  );
}

function Skew({ split: { skew, constraint } }: { split: DomainSplit }): ReactNode {
  if (!constraint) return <span className="text-muted">Skew {skew}, which no rule limits</span>;
  const { met, hard, maxSkew } = constraint;
  return (
    <Status state={met ? "Ready" : hard ? "Failed" : "Unmet"}>
      {`Skew ${skew}, ${met ? "within" : "over"} the ${hard ? "required" : "preferred"} ${maxSkew}`}
    </Status>
  );
}
