import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Tag } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { LocalTable } from "@/components/ui/local-table";
import { type Column, type Sorting, Table } from "@/components/ui/table";
import { liveUrl } from "@/lib/client/live";
import type { Named } from "@/lib/contract/common";
import type { LiveEvent } from "@/lib/contract/live";
import { describe } from "@/lib/model/feed";

const REASON: Column<LiveEvent> = {
  title: "Reason",
  rank: ({ reason, warning }) => `${reason} ${warning ? "Warning" : ""}`,
  sort: "reason",
  cell: ({ reason, warning }) => (
    <span className="font-strong">
      {reason} {warning && <Tag tone="warn">Warning</Tag>}
    </span>
  ),
};

const REST: Column<LiveEvent>[] = [
  {
    title: "Message",
    rank: ({ message }) => message,
    type: "story",
    cell: ({ message }) => message,
  },
  {
    title: "Count",
    rank: ({ count }) => -count,
    sort: "count",
    type: "number",
    cell: ({ count }) => count,
  },
  {
    title: "Last seen",
    rank: ({ last }) => -Date.parse(last ?? "") || 0,
    sort: "last",
    cell: ({ last }) => <Age time={last} />,
  },
];

const idOf = ({ id }: LiveEvent): string => id;

/** All that one object has. */
export function ObjectEvents({ of }: { of: LiveEvent[] }): ReactNode {
  return (
    <LocalTable
      label="Events"
      noun="event"
      scope="events"
      columns={[REASON, ...REST]}
      of={of}
      keyOf={idOf}
      empty="None. A cluster keeps events for about an hour."
    />
  );
}

/** A page of a cluster's events, each with a link to its object. */
export function ClusterEvents(props: {
  cluster: Named;
  of: LiveEvent[];
  sorting: Sorting;
}): ReactNode {
  const about: Column<LiveEvent> = {
    title: "Object",
    sort: "object",
    cell: ({ object }) => (
      <TextLink href={liveUrl(props.cluster, object)}>{describe(object)}</TextLink>
    ),
  };
  return (
    <Table
      label="Events"
      columns={[REASON, about, ...REST]}
      rows={props.of}
      sorting={props.sorting}
      keyOf={idOf}
    />
  );
}
