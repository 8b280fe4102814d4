import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Tag } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { liveUrl } from "@/lib/client/live";
import type { Named } from "@/lib/contract/common";
import type { LiveEvent } from "@/lib/contract/live";
import { describe } from "@/lib/model/feed";

const REASON: Column<LiveEvent> = {
  title: "Reason",
  cell: ({ reason, warning }) => (
    <span className="font-strong">
      {reason} {warning && <Tag tone="warn">Warning</Tag>}
    </span>
  ),
};

const REST: Column<LiveEvent>[] = [
  { title: "Message", type: "story", cell: ({ message }) => message },
  { title: "Count", type: "number", cell: ({ count }) => count },
  { title: "Last seen", cell: ({ last }) => <Age time={last} /> },
];

/** With `cluster`, each event names its object and links to it. */
export function EventTable({
  events,
  cluster,
}: {
  events: LiveEvent[];
  cluster?: Named;
}): ReactNode {
  const about: Column<LiveEvent>[] = cluster
    ? [
        {
          title: "Object",
          cell: ({ object }) => (
            <TextLink href={liveUrl(cluster, object)}>{describe(object)}</TextLink>
          ),
        },
      ]
    : [];
  const columns = [REASON, ...about, ...REST];
  return <Table label="Events" columns={columns} rows={events} keyOf={({ id }) => id} />;
}
