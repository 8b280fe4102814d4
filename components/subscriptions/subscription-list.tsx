"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import {
  actionsColumn,
  messageColumn,
  replicasColumn,
  statusColumn,
} from "@/components/objects/columns";
import { SubscriptionLink } from "@/components/objects/links";
import { HealthFilter, TallyCounts } from "@/components/status/counts";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Tag } from "@/components/ui/facts";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { objects, urls } from "@/lib/client/urls";
import { listSubscriptions, type SubscriptionRow } from "@/lib/contract/subscriptions";
import { keyOf } from "@/lib/model/object";
import { NoSubscriptions } from "./no-subscriptions";
import { STRATEGY_NAMES } from "./strategy";

const COLUMNS: Column<SubscriptionRow>[] = [
  {
    title: "Name",
    sort: "name",
    cell: (row) => (
      <>
        <SubscriptionLink of={row} /> {row.deleting && <Tag>Deleting</Tag>}
      </>
    ),
  },
  { ...statusColumn, sort: "health" },
  { title: "Clusters", sort: "clusters", cell: (row) => <TallyCounts tally={row.clusters} /> },
  replicasColumn,
  { title: "Feeds", type: "number", cell: (row) => row.feeds },
  { title: "Strategy", cell: (row) => STRATEGY_NAMES[row.strategy] },
  messageColumn,
  { title: "Created", sort: "created", type: "number", cell: (row) => <Age time={row.created} /> },
  actionsColumn<SubscriptionRow>(objects.subscription),
];

export function SubscriptionList(): ReactNode {
  const list = useList(listSubscriptions.input, queries.subscriptions);
  return (
    <BulkList
      name="subscriptions"
      objectOf={objects.subscription}
      title="Subscriptions"
      noun="Subscription"
      {...list}
      columns={COLUMNS}
      keyOf={keyOf}
      filters={<HealthFilter />}
      empty={<NoSubscriptions />}
      actions={
        <ButtonLink needs="edit" href={urls.newSubscription}>
          <Plus /> New Subscription
        </ButtonLink>
      }
    />
  );
}
