"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FeedLink, NameLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { ListPage } from "@/components/ui/list-page";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useUrlQuery } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { counted } from "@/lib/client/wording";
import { type InboxRow, listApprovals } from "@/lib/contract/overrides";

const COLUMNS: Column<InboxRow>[] = [
  {
    title: "Override",
    cell: (row) => (
      <>
        <NameLink of={row.override} href={urls.approval(row.revision)} />{" "}
        {row.deleted && <Tag tone="bad">Deletion</Tag>}
      </>
    ),
  },
  { title: "Revision", type: "number", cell: (row) => row.sequence },
  { title: "Feed", cell: (row) => <FeedLink of={row.feed} /> },
  {
    title: "Would change",
    type: "prose",
    cell: (row) => (
      <span className="flex flex-wrap gap-x-3">
        {counted(row.clusters, "cluster")}, in {counted(row.subscriptions, "Subscription")}
        {row.broken && <Status state="Failed">Its patch cannot apply</Status>}
      </span>
    ),
  },
  { title: "Author", cell: (row) => row.author ?? <None label="Not recorded" /> },
  { title: "Written", type: "number", cell: (row) => <Age time={row.created} /> },
  {
    title: "Actions",
    type: "menu",
    cell: (row) => (
      <ButtonLink href={urls.approval(row.revision)} className="h-7!">
        Review
      </ButtonLink>
    ),
  },
];

export function ApprovalList(): ReactNode {
  const input = useUrlQuery(listApprovals.input);
  const query = useQuery(queries.approvals(input));
  const empty = (
    <Empty
      title="Nothing waits for approval"
      action={<ButtonLink href={urls.overrides}>See the overrides</ButtonLink>}
    >
      An edit of an ApplyLater override waits here, with its diff for each cluster.
    </Empty>
  );
  return (
    <ListPage
      title="Approvals"
      noun="waiting revision"
      query={query}
      input={input}
      columns={COLUMNS}
      keyOf={(row) => row.revision}
      empty={empty}
    />
  );
}
