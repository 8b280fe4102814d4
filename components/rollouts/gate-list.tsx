import type { ReactNode } from "react";
import { NameLink } from "@/components/objects/links";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { TextLink } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { urls } from "@/lib/client/urls";
import type { Page } from "@/lib/contract/common";
import type { RolloutRow } from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";

const COLUMNS: Column<RolloutRow>[] = [
  { title: "Rollout", cell: (row) => <NameLink of={row} href={urls.rollout(row)} /> },
  { title: "Revision", type: "number", cell: (row) => row.revision },
  { title: "Would start", type: "story", cell: (row) => `The stage ${row.stage}` },
  { title: "Author", cell: (row) => row.author ?? <None label="Not recorded" /> },
  { title: "Waiting since", type: "number", cell: (row) => <Age time={row.since} /> },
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

/** The inbox's part for rollouts that wait at a gate. */
export function GateList({ of }: { of: Page<RolloutRow> | undefined }): ReactNode {
  if (!of?.total) return null;
  const rest = of.total - of.items.length;
  return (
    <div className="shrink-0">
      <Table label="Gates of rollouts" columns={COLUMNS} rows={of.items} keyOf={keyOf} flush />
      {rest > 0 && (
        <p className="border-b gutter py-2">
          <TextLink href={urls.rollouts}>and {rest} more</TextLink>
        </p>
      )}
    </div>
  );
}
