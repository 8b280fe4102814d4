"use client";

import { Grid3x3, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import { ShadeFilter } from "@/components/fleet-map/shade-filter";
import { actionsColumn, statusColumn } from "@/components/objects/columns";
import { ClusterLink } from "@/components/objects/links";
import { HealthFilter } from "@/components/status/counts";
import { Age } from "@/components/ui/age";
import { Button, ButtonLink } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { lazyPanel } from "@/components/ui/lazy";
import { TextLink } from "@/components/ui/link";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { JOIN_PANEL, objects, urls, withParams } from "@/lib/client/urls";
import { type ClusterRow, listClusters } from "@/lib/contract/clusters";
import { keyOf } from "@/lib/model/object";
import { NoClusters } from "./no-clusters";
import { NodeCount, Taints, usageColumn } from "./usage";

const JoinPanel = lazyPanel(async () => (await import("./join-panel")).JoinPanel);

const COLUMNS: Column<ClusterRow>[] = [
  { title: "Name", sort: "name", cell: (row) => <ClusterLink of={row} /> },
  { ...statusColumn, sort: "health" },
  { title: "Last contact", cell: (row) => <Age time={row.lastContact} /> },
  {
    title: "Mode",
    cell: (row) => (
      <>
        {row.syncMode} {row.leaving && <Tag tone="warn">Leaving</Tag>}
      </>
    ),
  },
  { title: "Region", sort: "region", cell: (row) => row.region ?? <None /> },
  { title: "Nodes", type: "number", cell: (row) => <NodeCount of={row} /> },
  usageColumn("cpu"),
  usageColumn("memory"),
  {
    title: "Apps",
    sort: "apps",
    type: "number",
    cell: (row) => <TextLink href={urls.cluster(row)}>{row.apps}</TextLink>,
  },
  { title: "Taints", type: "wrapping", cell: (row) => <Taints taints={row.taints} brief /> },
  actionsColumn<ClusterRow>(objects.cluster),
];

export function ClusterList(): ReactNode {
  const list = useList(listClusters.input, queries.clusters);
  const { input } = list;
  const url = useUrlState();
  const actions = (
    <>
      <ButtonLink
        href={withParams(urls.fleetMap, { q: input.q, colour: input.colour, app: input.app })}
      >
        <Grid3x3 /> Map
      </ButtonLink>
      <Button needs="manageClusters" onClick={() => url.push(JOIN_PANEL)}>
        <Plus /> Join a cluster…
      </Button>
      {url.get("panel") === JOIN_PANEL.panel && (
        <JoinPanel onClose={() => url.push({ panel: "" })} />
      )}
    </>
  );
  return (
    <BulkList
      name="clusters"
      objectOf={objects.cluster}
      title="Clusters"
      noun="cluster"
      {...list}
      columns={COLUMNS}
      keyOf={keyOf}
      actions={actions}
      filters={
        <>
          <HealthFilter />
          <ShadeFilter {...input} />
        </>
      }
      empty={<NoClusters />}
    />
  );
}
