import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  ClusterLink,
  Few,
  OverrideLink,
  RevisionLink,
  SubscriptionLink,
} from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { Empty, None } from "@/components/ui/empty";
import { type ListFrame, ListPage } from "@/components/ui/list-page";
import { ListSection } from "@/components/ui/list-section";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { useTableQuery } from "@/lib/client/url-state";
import type { OverrideName } from "@/lib/contract/common";
import { listReleases, type Release } from "@/lib/contract/history";
import { restoreColumn, RestorePanel } from "./restore";

const COLUMNS: Column<Release>[] = [
  { title: "Revision", cell: (row) => <RevisionLink of={row} /> },
  {
    title: "Outcome",
    cell: ({ how }) => <Status state={how === "Rejection" ? "Rejected" : "Released"} />,
  },
  { title: "Why", type: "prose", cell: (row) => row.why },
  { title: "Where", type: "wrapping", cell: (row) => <Where release={row} /> },
  { title: "Who", sort: "who", cell: (row) => row.who ?? <None label="Not recorded" /> },
  { title: "When", sort: "when", type: "number", cell: (row) => <Age time={row.when} /> },
  restoreColumn,
];

const FLEET_COLUMNS: Column<Release>[] = [
  { title: "Override", sort: "name", cell: (row) => <OverrideLink of={row.override} /> },
  ...COLUMNS,
];

function keyOf({ revision, how, when, why, who, clusters }: Release): string {
  return JSON.stringify([revision, how, when, why, who, clusters]);
}

function Where({ release: { clusters, subscription } }: { release: Release }): ReactNode {
  if (clusters) return <Few of={clusters}>{(cluster) => <ClusterLink of={cluster} />}</Few>;
  return subscription ? (
    <SubscriptionLink of={subscription} />
  ) : (
    <span className="text-muted">All its clusters</span>
  );
}

const OF_ALL = listReleases.input.pick({ q: true, sort: true, order: true, page: true });

/** Who released what, when and why, for every override. */
export function ReleaseList(frame: ListFrame): ReactNode {
  const list = useList(OF_ALL, queries.releases);
  const empty = (
    <Empty title="Nothing has been released">
      Each approval and rejection shows here, and each revision that shipped without one.
    </Empty>
  );
  return (
    <>
      <ListPage
        {...frame}
        noun="release"
        wordsOnly
        columns={FLEET_COLUMNS}
        {...{ ...list, keyOf, empty }}
      />
      <RestorePanel />
    </>
  );
}

/** The same for one override. */
export function Releases({ override }: { override: OverrideName }): ReactNode {
  const input = useTableQuery(listReleases);
  const query = useQuery(queries.releases({ ...override, ...input, size: 20 }));
  return (
    <ListSection
      title="History"
      hint="Who released what, when and why."
      of={{ noun: "release", input, wordsOnly: true }}
      query={query}
      columns={COLUMNS}
      keyOf={keyOf}
      empty="No revision has been released or rejected."
    />
  );
}
