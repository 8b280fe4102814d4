"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { NameLink, SubscriptionLink } from "@/components/objects/links";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import { ListPage } from "@/components/ui/list-page";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useUrlQuery } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { listRollouts, type RolloutRow } from "@/lib/contract/rollouts";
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
];

const CREATE = (
  <ButtonLink needs="edit" href={urls.template("rollout")}>
    New RolloutPolicy
  </ButtonLink>
);

export function RolloutList(): ReactNode {
  const input = useUrlQuery(listRollouts.input);
  return (
    <ListPage
      title="Rollouts"
      noun="rollout"
      query={useQuery(queries.rollouts(input))}
      input={input}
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
