import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { messageColumn, replicasColumn, statusColumn } from "@/components/objects/columns";
import { SubscriptionLink } from "@/components/objects/links";
import { None, Unknown } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { ListSection } from "@/components/ui/list-section";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useDenied } from "@/lib/client/rights";
import { useTableQuery } from "@/lib/client/url-state";
import { cellParams } from "@/lib/client/urls";
import { shortImage } from "@/lib/client/wording";
import {
  listNodes,
  listPlacements,
  type NodeRow,
  type PlacementRow,
} from "@/lib/contract/clusters";
import type { Named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { Taints, usageColumn } from "./usage";

function placementColumns(cluster: Named): Column<PlacementRow>[] {
  return [
    {
      title: "Subscription",
      sort: "name",
      cell: (row) => <SubscriptionLink of={row} params={cellParams(cluster)} />,
    },
    { ...statusColumn, sort: "health" },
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
  const input = useTableQuery(listPlacements, "apps");
  const query = useQuery(queries.placements({ ...cluster, ...input }));

  const whose = useDenied("readFleet") ? "None of your Subscriptions" : "No Subscription";
  return (
    <ListSection
      title="Placed here"
      of={{ noun: "Subscription", scope: "apps", input }}
      query={query}
      columns={placementColumns(cluster)}
      keyOf={keyOf}
      empty={`${whose} places anything on this cluster.`}
    />
  );
}

const NODE_COLUMNS: Column<NodeRow>[] = [
  {
    title: "Name",
    sort: "name",
    cell: (row) => (
      <span className="font-strong">
        {row.name} {row.cordoned && <Tag tone="warn">Cordoned</Tag>}
      </span>
    ),
  },
  { ...statusColumn, sort: "health" },
  { title: "Architecture", sort: "architecture", cell: (row) => row.architecture ?? <Unknown /> },
  { title: "Zone", sort: "zone", cell: (row) => row.zone ?? <None /> },
  usageColumn("cpu"),
  usageColumn("memory"),
  usageColumn("pods"),
  { title: "Taints", type: "wrapping", cell: (row) => <Taints taints={row.taints} brief /> },
];

export function Nodes({ cluster, simulated }: { cluster: Named; simulated: boolean }): ReactNode {
  const input = useTableQuery(listNodes, "nodes");
  const query = useQuery(queries.nodes({ ...cluster, ...input }));
  return (
    <ListSection
      title="Nodes"
      hint={simulated && "Simulated: pods turn ready, but no container runs."}
      of={{ noun: "node", scope: "nodes", input }}
      query={query}
      columns={NODE_COLUMNS}
      keyOf={keyOf}
      empty="This cluster has not reported any nodes."
    />
  );
}
