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
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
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

/** Who released what, when and why, for every override. */
export function ReleaseList(frame: ListFrame): ReactNode {
  const input = useTableQuery(listReleases);
  const query = useQuery(queries.releases(input));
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
        {...{ query, input, keyOf, empty }}
      />
      <RestorePanel />
    </>
  );
}

/** The same for one override. */
export function Releases({ override }: { override: OverrideName }): ReactNode {
  const input = useTableQuery(listReleases);
  const query = useQuery(queries.releases({ ...override, ...input, size: 20 }));
  const list = { noun: "release", input, page: query.data, wordsOnly: true };
  return (
    <Section
      title="History"
      hint="Who released what, when and why."
      aside={<ListControls of={list} />}
    >
      <Loaded query={query} what="the history" skeleton={<RowsSkeleton rows={2} />}>
        {() => (
          <ListTable
            of={list}
            label="History"
            columns={COLUMNS}
            keyOf={keyOf}
            empty="No revision has been released or rejected."
          />
        )}
      </Loaded>
    </Section>
  );
}
