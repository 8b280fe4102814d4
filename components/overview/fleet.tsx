import clsx from "clsx";
import type { ReactNode } from "react";
import { NoClusters } from "@/components/clusters/no-clusters";
import { NodeCount, usageColumn } from "@/components/clusters/usage";
import { ClusterLink, SubscriptionLink } from "@/components/objects/links";
import { TallyCounts } from "@/components/status/counts";
import { CellStatus, cellStyle, Matrix, type MatrixRow } from "@/components/status/matrix";
import { Status } from "@/components/status/status";
import { NoSubscriptions } from "@/components/subscriptions/no-subscriptions";
import { Age } from "@/components/ui/age";
import { EmptyLine } from "@/components/ui/empty";
import { Link, TextLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import { useIsStale } from "@/lib/client/freshness";
import { cellParams, urls, withParams } from "@/lib/client/urls";
import { decimal, versionOf } from "@/lib/client/wording";
import type { ClusterRow } from "@/lib/contract/clusters";
import type { Named, Some } from "@/lib/contract/common";
import type { Overview } from "@/lib/contract/overview";
import { keyOf } from "@/lib/model/object";

type FleetMatrix = Overview["matrix"];

const VITALS: Column<ClusterRow>[] = [
  usageColumn("cpu"),
  usageColumn("memory"),
  { title: "Nodes ready", cell: (cluster) => <NodeCount of={cluster} /> },
  { title: "Last contact", cell: (cluster) => <Age time={cluster.lastContact} /> },
];

export function Fleet({ overview }: { overview: Overview }): ReactNode {
  const { columns, rows } = overview.matrix;
  const totals = (
    <div className="flex flex-wrap gap-x-8 gap-y-1">
      <p>
        <span className="mr-3 text-muted">Subscriptions</span>
        <TallyCounts tally={overview.subscriptions} list={urls.subscriptions} />
      </p>
      <p>
        <span className="mr-3 text-muted">Clusters</span>
        <TallyCounts tally={overview.clusters} list={urls.clusters} />
      </p>
    </div>
  );
  return (
    <Section title="Fleet" aside={totals}>
      {columns.total + rows.total > 0 && (
        <Matrix
          label="Subscriptions by cluster"
          corner="Subscription"
          columns={columns.items.map((cluster) => ({
            key: keyOf(cluster),
            header: <ClusterHeader cluster={cluster} />,
          }))}
          rows={rows.items.map((row) => rowOf(row, columns.items))}
          footer={VITALS.map(({ title, cell }) => ({
            key: title,
            header: title,
            cells: columns.items.map(cell),
          }))}
        />
      )}
      <CutShort of={rows} noun="Subscriptions" list={urls.subscriptions} />
      <CutShort of={columns} noun="clusters" list={urls.clusters} />
      <FirstStep matrix={overview.matrix} />
    </Section>
  );
}

function ClusterHeader({ cluster }: { cluster: ClusterRow }): ReactNode {
  return (
    <>
      <ClusterLink of={cluster} />
      <div className="mt-0.5 flex justify-between gap-4 text-xs">
        <Status state={cluster.health} />
        <span className="whitespace-nowrap text-muted">{cluster.region}</span>
      </div>
    </>
  );
}

function rowOf(app: FleetMatrix["rows"]["items"][number], clusters: ClusterRow[]): MatrixRow {
  const header = (
    <div className="flex flex-wrap items-baseline justify-between gap-x-4">
      <SubscriptionLink of={app} />
      {app.health !== "Ready" && <Status state={app.health} />}
    </div>
  );
  const cells = clusters.map((cluster, index) => {
    const cell = app.cells[index];
    if (!cell) return <WhyNot key={keyOf(cluster)} app={app} cluster={cluster} />;
    const href = withParams(urls.subscription(app), cellParams(cluster));
    return (
      <Link key={keyOf(cluster)} href={href} className={cellStyle(cell.health)}>
        <span className="sr-only">{`${app.name} on ${cluster.name}: `}</span>
        <CellStatus {...cell}>
          <span title={cell.images.join("\n")}>
            {[...new Set(cell.images.map(versionOf))].join(", ")}
          </span>
        </CellStatus>
      </Link>
    );
  });
  return { key: keyOf(app), header, cells };
}

function WhyNot({ app, cluster }: { app: Named; cluster: Named }): ReactNode {
  return (
    <Link href={urls.placement(app, cluster)} className={clsx(cellStyle("Ready"), "group")}>
      <span className="flex justify-between text-xs text-muted">
        Not placed
        <span className="text-accent opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100">
          Why?<span className="sr-only">{` ${app.name}, ${cluster.name}`}</span>
        </span>
      </span>
    </Link>
  );
}

function CutShort({
  of,
  noun,
  list,
}: {
  of: Some<unknown>;
  noun: string;
  list: string;
}): ReactNode {
  if (of.total === of.items.length) return null;
  return (
    <p className="text-muted">
      These are the {of.items.length} least healthy of{" "}
      <TextLink href={list}>{`${decimal(of.total)} ${noun}`}</TextLink>.
    </p>
  );
}

function FirstStep({ matrix }: { matrix: FleetMatrix }): ReactNode {
  const stale = useIsStale();
  if (matrix.columns.total > 0 && matrix.rows.total > 0) return null;
  if (stale) return <EmptyLine>What is placed where is unknown.</EmptyLine>;
  return matrix.columns.total === 0 ? <NoClusters /> : <NoSubscriptions />;
}
