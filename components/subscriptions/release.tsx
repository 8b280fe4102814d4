import type { ReactNode } from "react";
import { Name } from "@/components/objects/links";
import { DriftSection } from "@/components/status/drift";
import { Standing } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { CopyButton } from "@/components/ui/copy";
import { None } from "@/components/ui/empty";
import { Fact, Facts } from "@/components/ui/facts";
import { LocalTable } from "@/components/ui/local-table";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import type { Release } from "@/lib/contract/subscriptions";
import { isDrifted } from "@/lib/model/drift";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";

const COLUMNS: Column<Release["objects"]["items"][number]>[] = [
  { title: "Object", rank: ({ feed }) => describe(feed), cell: ({ feed }) => <Name of={feed} /> },
  {
    title: "Status",
    rank: (row) => `${row.health} ${isDrifted(row) ? "Drifted" : ""}`,
    cell: (row) => <Standing of={{ health: row.health, drifted: isDrifted(row) }} />,
  },
  {
    title: "Message",
    rank: ({ message }) => message,
    type: "story",
    cell: ({ message, autoscaler }) =>
      message || (autoscaler && `Its count is left to HorizontalPodAutoscaler ${autoscaler}.`),
  },
];

/** A chart on one cluster, as Helm has it there. */
export function ReleaseSections({ release }: { release: Release }): ReactNode {
  const { objects, notes } = release;
  const isCut = objects.total > objects.items.length;
  return (
    <>
      <Section title="Helm release">
        <Vitals release={release} />
      </Section>
      <Section
        title="Objects"
        hint={isCut && `The ${objects.items.length} least healthy of ${objects.total}.`}
      >
        <LocalTable
          label="Objects of the release"
          noun="object"
          scope="release"
          columns={COLUMNS}
          of={objects}
          keyOf={({ feed }) => feedKey(feed)}
          empty="Helm has made no objects for it."
        />
      </Section>
      <DriftSection
        scope="changes"
        of={objects.items.map(({ feed, drift }) => ({
          key: feedKey(feed),
          label: <Name of={feed} />,
          drift,
        }))}
      />
      {notes && (
        <Section title="Notes" aside={<CopyButton text={notes} what="the notes" />}>
          <pre className="frame bg-subtle px-3 py-2 text-xs wrap-anywhere whitespace-pre-wrap">
            {notes}
          </pre>
        </Section>
      )}
    </>
  );
}

function Vitals({ release }: { release: Release }): ReactNode {
  const { phase, revision, chart, version, runningVersion = version, lastDeployed } = release;
  return (
    <Facts>
      <Fact label="Release">{keyOf(release)}</Fact>
      <Fact label="Phase">{phase ?? <None />}</Fact>
      <Fact label="Revision">{revision ?? <None />}</Fact>
      <Fact label="Chart">
        {chart} {runningVersion}
        {runningVersion !== version && <span className="text-muted"> (wanted: {version})</span>}
      </Fact>
      {lastDeployed && (
        <Fact label="Last changed">
          <Age time={lastDeployed} />
        </Fact>
      )}
      <Fact label="Repository">{release.repo}</Fact>
    </Facts>
  );
}
