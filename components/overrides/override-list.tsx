"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import { actionsColumn } from "@/components/objects/columns";
import { ClusterLink, FeedLink, Few, NameLink, SubscriptionLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { ButtonLink } from "@/components/ui/button";
import { Empty, Unknown } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { objects, urls } from "@/lib/client/urls";
import { listOverrides, type OverrideRow } from "@/lib/contract/overrides";
import { describe, type Feed } from "@/lib/model/feed";

const objectOf = ({ override }: OverrideRow): Feed => objects.override(override);

const COLUMNS: Column<OverrideRow>[] = [
  {
    title: "Name",
    sort: "name",
    cell: ({ override }) => (
      <NameLink of={{ ...override, kind: undefined }} href={urls.override(override)} />
    ),
  },
  { title: "Kind", sort: "kind", cell: (row) => row.override.kind },
  {
    title: "Latest revision",
    cell: ({ latest }) =>
      latest ? (
        <Link href={urls.approval(latest.revision)} className="hover:*:underline">
          <Status state={latest.state} />
        </Link>
      ) : (
        <Unknown />
      ),
  },
  { title: "Feed", sort: "feed", cell: (row) => <FeedLink of={row.feed} /> },
  { title: "Policy", sort: "policy", cell: (row) => row.policy },
  { title: "Priority", sort: "priority", type: "number", cell: (row) => row.priority },
  {
    title: "Subscriptions",
    cell: (row) => (
      <Few of={row.subscriptions} limit={1}>
        {(app) => <SubscriptionLink of={app} />}
      </Few>
    ),
  },
  {
    title: "In use on",
    cell: (row) => <Few of={row.clusters}>{(cluster) => <ClusterLink of={cluster} />}</Few>,
  },
  actionsColumn(objectOf),
];

export function OverrideList(): ReactNode {
  const list = useList(listOverrides.input, queries.overrides);
  const template = urls.template("globalization");
  const empty = (
    <Empty
      title="No overrides yet"
      action={
        <ButtonLink needs="edit" href={template}>
          Start from a template
        </ButtonLink>
      }
    >
      A Globalization changes a feed on many clusters, and a Localization on one.
    </Empty>
  );
  return (
    <BulkList
      name="overrides"
      objectOf={objectOf}
      title="Overrides"
      noun="override"
      {...list}
      columns={COLUMNS}
      keyOf={(row) => describe(row.override)}
      empty={empty}
      actions={
        <ButtonLink needs="edit" href={template}>
          <Plus /> New override
        </ButtonLink>
      }
    />
  );
}
