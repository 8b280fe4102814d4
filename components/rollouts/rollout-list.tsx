"use client";

import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import { actionsColumn } from "@/components/objects/columns";
import { NameLink, SubscriptionLink } from "@/components/objects/links";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import { Select } from "@/components/ui/field";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { objects, urls } from "@/lib/client/urls";
import { listRollouts, PHASE_WORDS, type RolloutRow } from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";
import { Phase } from "./phase";

const COLUMNS: Column<RolloutRow>[] = [
  { title: "Policy", sort: "name", cell: (row) => <NameLink of={row} href={urls.rollout(row)} /> },
  { title: "State", sort: "phase", cell: (row) => <Phase of={row.phase} /> },
  {
    title: "Subscription",
    sort: "subscription",
    spare: true,
    cell: (row) => <SubscriptionLink of={row.subscription} />,
  },
  { title: "Revision", type: "number", cell: (row) => row.revision ?? <None /> },
  { title: "Stage", cell: (row) => row.stage ?? <None /> },
  {
    title: "Details",
    type: "story",
    cell: (row) => <span className="text-muted">{row.message}</span>,
  },
  {
    title: "Since",
    sort: "since",
    type: "number",
    cell: (row) => (row.since ? <Age time={row.since} /> : <None />),
  },
  actionsColumn<RolloutRow>(objects.rollout),
];

const CREATE = (
  <ButtonLink needs="edit" href={urls.template("rollout")}>
    New RolloutPolicy
  </ButtonLink>
);

export function RolloutList(): ReactNode {
  const list = useList(listRollouts.input, queries.rollouts);
  return (
    <BulkList
      name="rollouts"
      objectOf={objects.rollout}
      title="Rollouts"
      noun="rollout"
      {...list}
      filters={<PhaseFilter phase={list.input.phase} />}
      columns={COLUMNS}
      keyOf={keyOf}
      actions={CREATE}
      empty={
        <Empty title="No app ships in stages" action={CREATE}>
          Without a RolloutPolicy, a change reaches all of an app&apos;s clusters at once.
        </Empty>
      }
    />
  );
}

function PhaseFilter({ phase = "" }: { phase?: string }): ReactNode {
  const url = useUrlState();
  return (
    <div className="w-44">
      <Select
        aria-label="State"
        value={phase}
        onChange={({ target }) => url.push({ phase: target.value, page: "" })}
      >
        <option value="">Any state</option>
        {Object.entries(PHASE_WORDS).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </Select>
    </div>
  );
}
