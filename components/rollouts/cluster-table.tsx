import type { ReactNode } from "react";
import { NameLink } from "@/components/objects/links";
import { type State, Status } from "@/components/status/status";
import { Age, Countdown } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { type Column, Table } from "@/components/ui/table";
import { useUrlState } from "@/lib/client/url-state";
import { cellParams, objects, urls, withParams } from "@/lib/client/urls";
import type { RolloutCluster, RolloutDetail } from "@/lib/contract/rollouts";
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
  if (clusters.total === 0) return null;
  const columns: Column<RolloutCluster>[] = [
    {
      title: "Cluster",
      cell: (row) => (
        <NameLink
          of={{ name: row.name }}
          href={withParams(urls.subscription(subscription), cellParams(row))}
        />
      ),
    },
    { title: "Stage", cell: (row) => row.stage },
    { title: "State", cell: (row) => <Status state={LOOKS[row.state]}>{row.state}</Status> },
    { title: "Revision", type: "number", cell: (row) => row.revision ?? <None /> },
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
    <Section title="Clusters" aside={<Pager of={clusters} />}>
      <Table label="Clusters" columns={columns} rows={clusters.items} keyOf={keyOf} />
    </Section>
  );
}
