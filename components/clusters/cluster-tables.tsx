import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { messageColumn, replicasColumn, statusColumn } from "@/components/objects/columns";
import { SubscriptionLink } from "@/components/objects/links";
import { EmptyLine, None, Unknown } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { type Column, Table } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useDenied } from "@/lib/client/rights";
import { usePageNumber } from "@/lib/client/url-state";
import { cellParams } from "@/lib/client/urls";
import { shortImage } from "@/lib/client/wording";
import type { NodeRow, PlacementRow } from "@/lib/contract/clusters";
import type { Named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { Taints, usageColumn } from "./usage";

function placementColumns(cluster: Named): Column<PlacementRow>[] {
  return [
    {
      title: "Subscription",
      cell: (row) => <SubscriptionLink of={row} params={cellParams(cluster)} />,
    },
    statusColumn,
    replicasColumn,
    { title: "Objects", type: "number", cell: (row) => row.objects },
    {
      title: "Images",
      cell: ({ images }) => (
        <code title={images.join("\n")} className="text-xs">
          {images.map(shortImage).join(", ") || <None />}
        </code>
      ),
    },
    messageColumn,
  ];
}

export function Placements({ cluster }: { cluster: Named }): ReactNode {
  const query = useQuery(queries.placements({ ...cluster, page: usePageNumber("apps") }));
  const whose = useDenied("readFleet") ? "None of your Subscriptions" : "No Subscription";
  return (
    <Section title="Placed here" aside={query.data && <Pager of={query.data} param="apps" />}>
      <Loaded query={query} what="what is placed here" skeleton={<RowsSkeleton />}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyLine>{whose} places anything on this cluster.</EmptyLine>
          ) : (
            <Table
              label="Placed here"
              columns={placementColumns(cluster)}
              rows={items}
              keyOf={keyOf}
            />
          )
        }
      </Loaded>
    </Section>
  );
}

const NODE_COLUMNS: Column<NodeRow>[] = [
  {
    title: "Name",
    cell: (row) => (
      <span className="font-strong">
        {row.name} {row.cordoned && <Tag tone="warn">Cordoned</Tag>}
      </span>
    ),
  },
  statusColumn,
  { title: "Architecture", cell: (row) => row.architecture ?? <Unknown /> },
  { title: "Zone", cell: (row) => row.zone ?? <None /> },
  usageColumn("cpu"),
  usageColumn("memory"),
  usageColumn("pods"),
  { title: "Taints", type: "wrapping", cell: (row) => <Taints taints={row.taints} brief /> },
];

export function Nodes({ cluster, simulated }: { cluster: Named; simulated: boolean }): ReactNode {
  const query = useQuery(queries.nodes({ ...cluster, page: usePageNumber("nodes") }));
  return (
    <Section
      title="Nodes"
      hint={simulated && "Simulated: pods turn ready, but no container runs."}
      aside={query.data && <Pager of={query.data} param="nodes" />}
    >
      <Loaded query={query} what="the nodes" skeleton={<RowsSkeleton />}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyLine>This cluster has not reported any nodes.</EmptyLine>
          ) : (
            <Table label="Nodes" columns={NODE_COLUMNS} rows={items} keyOf={keyOf} />
          )
        }
      </Loaded>
    </Section>
  );
}
