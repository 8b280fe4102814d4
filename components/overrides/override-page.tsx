"use client";

import { useQuery } from "@tanstack/react-query";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { ReviewNotice } from "@/components/approvals/review-notice";
import { Releases } from "@/components/history/releases";
import { restoreColumn, RestorePanel } from "@/components/history/restore";
import { ClusterLink, FeedLink, Few, RevisionLink } from "@/components/objects/links";
import { ObjectPage } from "@/components/objects/object-page";
import { DeliveredBy } from "@/components/objects/used-by";
import { PAGES } from "@/components/shell/pages";
import { Problems, Warnings } from "@/components/status/problems";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { None } from "@/components/ui/empty";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { LocalTable } from "@/components/ui/local-table";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { usePathParams } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import { overrideName } from "@/lib/contract/common";
import type { OverrideDetail, RevisionRow } from "@/lib/contract/overrides";
import { keyOf, parseKey } from "@/lib/model/object";

export function OverridePage(): ReactNode {
  const { kind, key = "" } = usePathParams();
  const name = overrideName.safeParse({ kind, ...parseKey(key) }).data ?? notFound();
  const query = useQuery(queries.override(name));
  const history = <Releases override={name} />;
  return (
    <>
      <ObjectPage
        title={keyOf(name)}
        parent={PAGES.overrides}
        object={objects.override(name)}
        query={query}
        badge={() => <Tag>{name.kind}</Tag>}
        sideBySide
        tabs={[{ value: "history", label: "History", content: history }]}
        isStored={({ deleted }) => !deleted}
      >
        {(detail) => (
          <>
            <Alerts detail={detail} />
            <Vitals detail={detail} />
            <DeliveredBy
              subscriptions={detail.subscriptions}
              empty="No Subscription delivers its feed, so it changes nothing."
            />
            <Revisions rows={detail.revisions} />
            {/* A deleted override has no tabs. */}
            {detail.deleted && history}
          </>
        )}
      </ObjectPage>
      <RestorePanel />
    </>
  );
}

function Alerts({ detail }: { detail: OverrideDetail }): ReactNode {
  return (
    <div className="space-y-2 empty:hidden">
      {detail.deleted && (
        <Notice tone="info" title="Deleted from the hub">
          Only its revisions remain.
        </Notice>
      )}
      <Problems of={detail.problems} />
      <Warnings of={detail.warnings} />
      {detail.latest?.state === "Waiting" && <ReviewNotice {...detail.latest} />}
    </div>
  );
}

function Vitals({ detail }: { detail: OverrideDetail }): ReactNode {
  return (
    <Facts>
      <Fact label="Feed">
        <FeedLink of={detail.feed} />
      </Fact>
      <Fact label="Policy">{detail.policy}</Fact>
      <Fact label="Priority">{detail.priority}</Fact>
      <Fact label="In use on">
        <Few of={detail.clusters} limit={12}>
          {(cluster) => <ClusterLink of={cluster} />}
        </Few>
      </Fact>
    </Facts>
  );
}

const COLUMNS: Column<RevisionRow>[] = [
  {
    title: "Revision",
    rank: (row) => row.sequence,
    cell: (row) => <RevisionLink of={row} />,
  },
  {
    title: "State",
    rank: (row) => row.state,
    cell: (row) => <Status state={row.state} />,
  },
  { title: "Outcome", rank: (row) => row.outcome, type: "wrapping", cell: (row) => row.outcome },
  {
    title: "Author",
    rank: (row) => row.author ?? "",
    cell: (row) => row.author ?? <None label="Not recorded" />,
  },
  { title: "Written", type: "number", cell: (row) => <Age time={row.created} /> },
  restoreColumn,
];

function Revisions({ rows }: { rows: RevisionRow[] }): ReactNode {
  return (
    <Section title="Revisions">
      <LocalTable
        label="Revisions"
        noun="revision"
        scope="revisions"
        columns={COLUMNS}
        of={rows}
        keyOf={(row) => row.revision}
        empty="Berth has not recorded a revision yet."
      />
    </Section>
  );
}
