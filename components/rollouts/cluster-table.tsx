import type { ReactNode } from "react";
import { NameLink } from "@/components/objects/links";
import { type State, Status } from "@/components/status/status";
import { Age, Countdown } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import { useTableQuery, useUrlState } from "@/lib/client/url-state";
import { cellParams, objects, urls, withParams } from "@/lib/client/urls";
import { getRollout, type RolloutCluster, type RolloutDetail } from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";

const LOOKS: Record<RolloutCluster["state"], State> = {
  Failed: "Failed",
  Unknown: "Unknown",
  Updating: "Progressing",
  Paused: "Paused",
  Pending: "Idle",
  Skipped: "Superseded",
  Healthy: "Ready",
  Stable: "Ready",
};

export function ClusterTable({ rollout }: { rollout: RolloutDetail }): ReactNode {
  const url = useUrlState();
  const { subscription, clusters, actions } = rollout;
  const list = { noun: "cluster", input: useTableQuery(getRollout), page: clusters };
  if (clusters.total === 0 && !list.input.q) return null;
  const columns: Column<RolloutCluster>[] = [
    {
      title: "Cluster",
      sort: "name",
      cell: (row) => (
        <NameLink
          of={{ name: row.name }}
          href={withParams(urls.subscription(subscription), cellParams(row))}
        />
      ),
    },
    { title: "Stage", cell: (row) => row.stage },
    {
      title: "State",
      sort: "state",
      cell: (row) => <Status state={LOOKS[row.state]}>{row.state}</Status>,
    },
    {
      title: "Revision",
      sort: "revision",
      type: "number",
      cell: (row) => row.revision ?? <None />,
    },
    {
      title: "Details",
      type: "story",
      cell: (row) => (
        <>
          {row.blocks && (
            <Tag tone="warn" className="mr-2">
              Holds up the rollout
            </Tag>
          )}
          <span className="text-muted">{row.message}</span>
        </>
      ),
    },
    {
      title: "Since",
      sort: "since",
      type: "number",
      cell: (row) => (row.since ? <Age time={row.since} /> : <None />),
    },
    {
      title: "Deadline",
      type: "number",
      cell: (row) => (row.deadline ? <Countdown until={row.deadline} /> : <None />),
    },
    {
      title: "Actions",
      type: "menu",
      cell: (row) =>
        actions.includes("Skip") &&
        !["Healthy", "Pending", "Skipped"].includes(row.state) && (
          <Button
            needs={objects.rollout(rollout)}
            className="h-7!"
            aria-label={`Skip ${row.name}`}
            onClick={() => url.push({ skip: keyOf(row) })}
          >
            Skip…
          </Button>
        ),
    },
  ];
  return (
    <Section title="Clusters" aside={<ListControls of={list} />}>
      <ListTable of={list} label="Clusters" columns={columns} keyOf={keyOf} />
    </Section>
  );
}
