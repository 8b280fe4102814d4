"use client";

import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import { actionsColumn } from "@/components/objects/columns";
import { Few, NameLink, SubscriptionLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import { type FeedRow, listFeeds } from "@/lib/contract/feeds";
import { type Feed, feedKey } from "@/lib/model/feed";

const objectOf = ({ feed, missing }: FeedRow): Feed | undefined => (missing ? undefined : feed);

const COLUMNS: Column<FeedRow>[] = [
  {
    title: "Name",
    sort: "name",
    cell: ({ feed, missing }) => (
      <span className="flex items-baseline gap-3">
        <NameLink of={{ ...feed, kind: undefined }} href={urls.feed(feed)} />
        {missing && <Status state="Missing" />}
      </span>
    ),
  },
  { title: "Kind", sort: "kind", cell: ({ feed }) => feed.kind },
  {
    title: "Subscriptions",
    sort: "subscriptions",
    cell: (row) => <Few of={row.subscriptions}>{(app) => <SubscriptionLink of={app} />}</Few>,
  },
  {
    title: "Overrides",
    type: "prose",
    cell: (row) => (
      <Few of={row.overrides}>
        {(override) => (
          <NameLink of={{ ...override, kind: undefined }} href={urls.override(override)} />
        )}
      </Few>
    ),
  },
  { title: "Author", cell: (row) => row.author ?? <None label="Not recorded" /> },
  {
    title: "Created",
    sort: "created",
    type: "number",
    cell: (row) => (row.missing ? <None /> : <Age time={row.created} />),
  },
  actionsColumn(objectOf),
];

export function FeedList(): ReactNode {
  const list = useList(listFeeds.input, queries.feeds);
  const empty = (
    <Empty
      title="No feeds yet"
      action={<ButtonLink href={urls.editor}>Open the editor</ButtonLink>}
    >
      A feed is any Kubernetes object, stored on the hub for Subscriptions to deliver. It never runs
      on the hub.
    </Empty>
  );
  return (
    <BulkList
      name="feeds"
      objectOf={objectOf}
      title="Feeds"
      noun="feed"
      {...list}
      columns={COLUMNS}
      keyOf={(row) => feedKey(row.feed)}
      empty={empty}
    />
  );
}
