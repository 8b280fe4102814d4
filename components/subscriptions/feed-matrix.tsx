import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { ClusterLink, FeedLink, Name } from "@/components/objects/links";
import { Replicas } from "@/components/status/counts";
import { DriftSection } from "@/components/status/drift";
import { CellStatus, cellStyle, COLUMNS_IN_VIEW, Matrix } from "@/components/status/matrix";
import { Standing, Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { EmptyLine } from "@/components/ui/empty";
import { Filter } from "@/components/ui/filter";
import { ParamLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { useUrlState } from "@/lib/client/url-state";
import { cellParams } from "@/lib/client/urls";
import { shortImage } from "@/lib/client/wording";
import type { Feed } from "@/lib/contract/common";
import type {
  Cell,
  MatrixColumn,
  MatrixFeed,
  SubscriptionDetail,
} from "@/lib/contract/subscriptions";
import { isDrifted } from "@/lib/model/drift";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";
import { Versions } from "./versions";

export function FeedMatrix({ app }: { app: SubscriptionDetail }): ReactNode {
  const { matrix, versions } = app;
  const url = useUrlState();
  const [marked, q = "", version] = [url.get("cluster"), url.get("q"), url.get("version")];
  const isFiltered = Boolean(q || version);
  const isWide = isFiltered || matrix.columns.total > COLUMNS_IN_VIEW;
  const clusters = matrix.columns.items;
  const columns = clusters.map((cluster) => ({
    key: keyOf(cluster),
    header: <ClusterHeader cluster={cluster} />,
    marked: keyOf(cluster) === marked,
  }));
  const rows = matrix.feeds.map((row, index) => ({
    key: feedKey(row.feed),
    header: <FeedHeader row={row} />,
    cells: clusters.map((cluster) => {
      const cell = cluster.cells[index];
      return (
        cell && <CellLink key={keyOf(cluster)} feed={row.feed} cluster={cluster} cell={cell} />
      );
    }),
  }));
  const controls = (
    <div className="flex flex-wrap items-center gap-2">
      {isFiltered && (
        <Button onClick={() => url.push({ q: "", version: "", page: "" })}>Clear filters</Button>
      )}
      {isWide && <Filter label="Filter by name or label" value={q} />}
      <Pager of={matrix.columns} />
    </div>
  );
  return (
    <>
      {isWide && versions.total > 0 && <Versions of={versions} />}
      <Section
        title="Delivery"
        hint={clusters.length > 0 && "Open a cell for the object as it was delivered."}
        aside={controls}
      >
        <Matrix label="Feeds by cluster" corner="Feed" columns={columns} rows={rows} />
        {matrix.columns.total === 0 && (
          <EmptyLine>
            {isFiltered
              ? "None of its clusters fits these filters."
              : "It is placed on no cluster."}
          </EmptyLine>
        )}
      </Section>
    </>
  );
}

export function MatrixDrift({ matrix }: Pick<SubscriptionDetail, "matrix">): ReactNode {
  const objects = matrix.columns.items.flatMap((cluster) =>
    matrix.feeds.flatMap(({ feed }, index) => {
      const drift = cluster.cells[index]?.drift ?? [];
      if (drift.length === 0) return [];
      const label = (
        <ParamLink
          params={cellParams(cluster, feed)}
          className="underline-offset-3 hover:text-accent hover:underline"
        >
          <Name of={feed} /> on {cluster.name}
        </ParamLink>
      );
      return { key: `${keyOf(cluster)} ${feedKey(feed)}`, label, drift };
    }),
  );
  return <DriftSection of={objects} />;
}

/** Why a cluster is silent. It holds for the whole column, so it is said once, at the top. */
function silenceOf({ cells }: MatrixColumn): string | undefined {
  return cells.find((cell) => cell?.health === "Unknown")?.message;
}

function ClusterHeader({ cluster }: { cluster: MatrixColumn }): ReactNode {
  const silence = silenceOf(cluster);
  return (
    <>
      <ClusterLink of={cluster} />
      <div className="mt-0.5 flex justify-between gap-4 text-xs">
        <Standing
          of={{
            health: cluster.health,
            drifted: cluster.cells.some((cell) => isDrifted(cell ?? undefined)),
          }}
        />
        {cluster.revision !== undefined && (
          <span className="whitespace-nowrap text-muted">Revision {cluster.revision}</span>
        )}
      </div>
      {silence && (
        <p title={silence} className="mt-1 line-clamp-2 text-xs wrap-anywhere text-muted">
          {silence}
        </p>
      )}
      {cluster.lastContact && (
        <p className="text-xs text-muted">
          Last heard <Age time={cluster.lastContact} />
        </p>
      )}
      {cluster.note && <p className="mt-1 text-xs text-warn">{cluster.note}</p>}
    </>
  );
}

function FeedHeader({ row }: { row: MatrixFeed }): ReactNode {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-4">
      <FeedLink of={row.feed} />
      {row.missing ? <Status state="Missing" /> : row.replicas && <Replicas count={row.replicas} />}
    </div>
  );
}

function CellLink(props: { feed: Feed; cluster: MatrixColumn; cell: Cell }): ReactNode {
  const { feed, cluster, cell } = props;
  return (
    <ParamLink params={cellParams(cluster, feed)} className={cellStyle(cell.health)}>
      <span className="sr-only">{`${describe(feed)} on ${cluster.name}: `}</span>
      <CellStatus {...cell} drifted={isDrifted(cell)} />
      <span className="flex justify-between gap-3 pl-5 text-xs text-muted empty:hidden">
        {cell.images.length > 0 && (
          <code className="max-w-56 truncate" title={cell.images.join(", ")}>
            {cell.images.map(shortImage).join(", ")}
          </code>
        )}
        {cell.overrides > 0 && (
          <span className="flex items-center gap-1 whitespace-nowrap">
            <Layers className="size-3" />
            {counted(cell.overrides, "override")}
          </span>
        )}
      </span>
      {cell.health !== "Ready" && cell.message !== silenceOf(cluster) && (
        <span title={cell.message} className="line-clamp-2 pl-5 text-xs wrap-anywhere text-muted">
          {cell.message}
        </span>
      )}
    </ParamLink>
  );
}
