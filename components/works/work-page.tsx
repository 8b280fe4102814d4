"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { messageColumn } from "@/components/objects/columns";
import { ClusterLink, Name } from "@/components/objects/links";
import { ObjectPage } from "@/components/objects/object-page";
import { PauseControl, PausedNotice } from "@/components/objects/pause";
import { PAGES } from "@/components/shell/pages";
import { DriftSection } from "@/components/status/drift";
import { Problems, Warnings } from "@/components/status/problems";
import { Standing, StandingBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { None } from "@/components/ui/empty";
import { Fact, Facts } from "@/components/ui/facts";
import { ParamLink } from "@/components/ui/link";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { usePathParams, useTableQuery, useUrlState } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import { type Feed, named } from "@/lib/contract/common";
import { getWork, type ManifestRow, type WorkDetail } from "@/lib/contract/works";
import { isDrifted } from "@/lib/model/drift";
import { feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { conditionColumn, Conditions } from "./conditions";
import { Feedback, ManifestPanel, Strategy } from "./manifest-panel";

export function WorkPage(): ReactNode {
  const name = named.parse(usePathParams());
  const query = useQuery(queries.work({ ...name, ...useTableQuery(getWork) }));
  const object = objects.work(name);
  const paused = query.data?.paused === "ManifestWork";
  return (
    <ObjectPage
      title={keyOf(name)}
      parent={PAGES.works}
      object={object}
      query={query}
      actions={query.data && <PauseControl object={object} paused={paused} />}
      badge={(work) => <StandingBadge of={work} />}
    >
      {(work) => (
        <>
          <Alerts work={work} />
          <Vitals work={work} />
          <Manifests of={work.objects} />
          <DriftSection
            of={work.objects.items.map(({ feed, drift }) => ({
              key: feedKey(feed),
              label: <ManifestLink feed={feed} />,
              drift,
            }))}
          />
          <Conditions of={work.conditions} />
          <OpenManifest work={work} />
        </>
      )}
    </ObjectPage>
  );
}

function Alerts({ work }: { work: WorkDetail }): ReactNode {
  const { health, message, deleting, paused, cluster, lastContact, problems } = work;
  const isSilent = health === "Unknown";
  return (
    <div className="space-y-2 empty:hidden">
      {deleting && (
        <Notice tone="info" title="Being deleted">
          {isSilent ? "It goes once its cluster is back, and has removed its objects." : message}
        </Notice>
      )}
      {paused === "ManifestWork" && <PausedNotice what="ManifestWork" />}
      {paused === "cluster" && cluster && (
        <Notice tone="waiting" title="Its cluster is paused">
          Changes wait until <ClusterLink of={cluster} /> is resumed.
        </Notice>
      )}
      <Problems of={problems} />
      {health === "Failed" && problems.length === 0 && <Notice tone="bad" title={message} />}
      {isSilent && (
        <Notice tone="warn" title={message}>
          {lastContact && (
            <>
              The last word came <Age time={lastContact} />.
            </>
          )}
        </Notice>
      )}
      <Warnings of={work.warnings} />
    </div>
  );
}

function Vitals({ work }: { work: WorkDetail }): ReactNode {
  return (
    <Facts>
      <Fact label="Cluster">{work.cluster ? <ClusterLink of={work.cluster} /> : <None />}</Fact>
      <Fact label="Last contact">
        <Age time={work.lastContact} />
      </Fact>
      <Fact label="On deletion">{work.propagation}</Fact>
      {work.author && <Fact label="Written by">{work.author}</Fact>}
      <Fact label="Created">
        <Age time={work.created} />
      </Fact>
    </Facts>
  );
}

function ManifestLink({ feed }: { feed: Feed }): ReactNode {
  return (
    <ParamLink
      params={{ feed: feedKey(feed) }}
      className="underline-offset-3 hover:text-accent hover:underline"
    >
      <Name of={feed} />
    </ParamLink>
  );
}

const COLUMNS: Column<ManifestRow>[] = [
  { title: "Manifest", sort: "name", cell: ({ feed }) => <ManifestLink feed={feed} /> },
  {
    title: "Status",
    sort: "health",
    cell: (row) => <Standing of={{ health: row.health, drifted: isDrifted(row) }} />,
  },
  { title: "Strategy", cell: (row) => <Strategy of={row} /> },
  conditionColumn("Applied"),
  conditionColumn("Available"),
  { title: "Feedback", type: "wrapping", cell: (row) => <Feedback of={row.feedback} /> },
  messageColumn,
];

function Manifests({ of }: { of: WorkDetail["objects"] }): ReactNode {
  const list = { noun: "manifest", input: useTableQuery(getWork), page: of };
  return (
    <Section
      title="Manifests"
      hint="Open one for its conditions, events and live object."
      aside={<ListControls of={list} />}
    >
      <ListTable
        of={list}
        label="Manifests"
        columns={COLUMNS}
        empty="It has no manifests."
        keyOf={({ feed }) => feedKey(feed)}
      />
    </Section>
  );
}

function OpenManifest({ work }: { work: WorkDetail }): ReactNode {
  const url = useUrlState();
  const feed = work.objects.items.find((row) => feedKey(row.feed) === url.get("feed"))?.feed;
  if (!feed) return null;
  return <ManifestPanel work={work} feed={feed} onClose={() => url.push({ feed: "", view: "" })} />;
}
