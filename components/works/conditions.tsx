import clsx from "clsx";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { EmptyLine, None } from "@/components/ui/empty";
import { Section } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import type { Condition } from "@/lib/model/kinds/fields";

/** Only what is amiss has a colour. A green Available would read as health, and it says less. */
const AMISS = new Map([
  ["Progressing True", "text-busy"],
  ["Applied False", "text-bad"],
  ["Available False", "text-bad"],
  ["Degraded True", "text-bad"],
  ["StatusFeedbackSynced False", "text-bad"],
]);

function Value({ of }: { of: Condition | undefined }): ReactNode {
  if (!of) return <None label="Not reported" />;
  const colour = AMISS.get(`${of.type} ${of.status}`);
  return (
    <span title={of.message} className={clsx(colour ?? "text-muted", colour && "font-strong")}>
      {of.status}
    </span>
  );
}

export function conditionColumn(type: string): Column<{ conditions: Condition[] }> {
  return {
    title: type,
    spare: true,
    cell: ({ conditions }) => <Value of={conditions.find((each) => each.type === type)} />,
  };
}

const COLUMNS: Column<Condition & { repeats: boolean }>[] = [
  { title: "Type", cell: ({ type }) => type },
  { title: "Status", cell: (row) => <Value of={row} /> },
  { title: "Reason", cell: ({ reason }) => <code className="text-xs">{reason}</code> },
  {
    title: "Message",
    type: "story",
    cell: ({ message, repeats }) =>
      repeats ? <span className="text-muted">As above</span> : message || <None />,
  },
  { title: "Since", type: "number", cell: (row) => <Age time={row.lastTransitionTime} /> },
];

/** One cause decides several conditions, and is spelt out once. `said` is on the page already. */
export function Conditions(props: { of: Condition[]; said?: string; hint?: string }): ReactNode {
  const { of, said, hint = "Available means that it exists, not that it is ready." } = props;
  const rows = of.map((row, index) => ({
    ...row,
    repeats:
      row.message !== "" &&
      (row.message === said || of.findIndex(({ message }) => message === row.message) < index),
  }));
  return (
    <Section title="Conditions" hint={hint}>
      {of.length === 0 ? (
        <EmptyLine>The cluster has not reported on the present spec.</EmptyLine>
      ) : (
        <Table label="Conditions" columns={COLUMNS} rows={rows} keyOf={({ type }) => type} />
      )}
    </Section>
  );
}
