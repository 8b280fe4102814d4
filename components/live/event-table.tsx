import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Tag } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { type Column, type Sorting, Table } from "@/components/ui/table";
import { liveUrl } from "@/lib/client/live";
import type { Named } from "@/lib/contract/common";
import type { LiveEvent } from "@/lib/contract/live";
import { describe } from "@/lib/model/feed";

const REASON: Column<LiveEvent> = {
  title: "Reason",
  sort: "reason",
  cell: ({ reason, warning }) => (
    <span className="font-strong">
      {reason} {warning && <Tag tone="warn">Warning</Tag>}
    </span>
  ),
};

const REST: Column<LiveEvent>[] = [
  { title: "Message", type: "story", cell: ({ message }) => message },
  { title: "Count", sort: "count", type: "number", cell: ({ count }) => count },
  { title: "Last seen", sort: "last", cell: ({ last }) => <Age time={last} /> },
];

/** With `cluster`, each event names its object and links to it. */
export function EventTable({
  events,
  cluster,
  sorting,
}: {
  events: LiveEvent[];
  cluster?: Named;
  sorting?: Sorting;
}): ReactNode {
  const about: Column<LiveEvent>[] = cluster
    ? [
        {
          title: "Object",
          sort: "object",
          cell: ({ object }) => (
            <TextLink href={liveUrl(cluster, object)}>{describe(object)}</TextLink>
          ),
        },
      ]
    : [];
  const columns = [REASON, ...about, ...REST];
  return (
    <Table
      label="Events"
      columns={columns}
      rows={events}
      sorting={sorting}
      keyOf={({ id }) => id}
    />
  );
}
