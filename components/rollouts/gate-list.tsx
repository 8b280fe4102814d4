import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { NameLink } from "@/components/objects/links";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { ListControls, type Listed, ListTable } from "@/components/ui/list-section";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useTableQuery } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { listRollouts, type RolloutRow } from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";

const COLUMNS: Column<RolloutRow>[] = [
  { title: "Rollout", sort: "name", cell: (row) => <NameLink of={row} href={urls.rollout(row)} /> },
  { title: "Revision", type: "number", cell: (row) => row.revision },
  { title: "Would start", type: "story", cell: (row) => `The stage ${row.stage}` },
  { title: "Author", cell: (row) => row.author ?? <None label="Not recorded" /> },
  {
    title: "Waiting since",
    sort: "since",
    type: "number",
    cell: (row) => <Age time={row.since} />,
  },
  {
    title: "Actions",
    type: "menu",
    cell: (row) => (
      <ButtonLink href={urls.rollout(row)} className="h-7!">
        Review
      </ButtonLink>
    ),
  },
];

const SCOPE = "gates";

export function useGates(): Listed<RolloutRow> {
  const input = useTableQuery(listRollouts, SCOPE);
  const { data } = useQuery(queries.rollouts({ ...input, phase: "AwaitingApproval", size: 5 }));
  return { noun: "gate", scope: SCOPE, input, page: data };
}

/** The inbox's part for rollouts that wait at a gate. */
export function GateList({ of }: { of: Listed<RolloutRow> }): ReactNode {
  if (!of.page || (of.page.total === 0 && !of.input.q)) return null;
  return (
    <div className="shrink-0">
      <div className="border-b gutter py-2 not-has-[input]:hidden">
        <ListControls of={of} />
      </div>
      <ListTable of={of} label="Gates of rollouts" columns={COLUMNS} keyOf={keyOf} flush />
    </div>
  );
}
