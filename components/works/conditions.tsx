import clsx from "clsx";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { None } from "@/components/ui/empty";
import { LocalTable } from "@/components/ui/local-table";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import { useArrangement } from "@/lib/client/url-state";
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
  { title: "Type", rank: ({ type }) => type, cell: ({ type }) => type },
  { title: "Status", rank: ({ status }) => status, cell: (row) => <Value of={row} /> },
  {
    title: "Reason",
    rank: ({ reason = "" }) => reason,
    cell: ({ reason }) => <code className="text-xs">{reason}</code>,
  },
  {
    title: "Message",
    rank: ({ message = "" }) => message,
    type: "story",
    cell: ({ message, repeats }) =>
      repeats ? <span className="text-muted">As above</span> : message || <None />,
  },
  {
    title: "Since",
    rank: ({ lastTransitionTime }) => -Date.parse(lastTransitionTime ?? "") || 0,
    type: "number",
    cell: (row) => <Age time={row.lastTransitionTime} />,
  },
];

interface ConditionsProps {
  of: Condition[];
  /** A message that is on the page already. */
  said?: string;
  hint?: string;
  scope?: string;
}

/** One cause decides several conditions, and is spelt out once, unless the rows are rearranged. */
export function Conditions(props: ConditionsProps): ReactNode {
  const { of, said, scope = "conditions" } = props;
  const { hint = "Available means that it exists, not that it is ready." } = props;
  const { q, sort } = useArrangement(scope);
  const rows = of.map((row, index) => ({
    ...row,
    repeats:
      !q &&
      !sort &&
      row.message !== "" &&
      (row.message === said || of.findIndex(({ message }) => message === row.message) < index),
  }));
  return (
    <Section title="Conditions" hint={hint}>
      <LocalTable
        label="Conditions"
        noun="condition"
        scope={scope}
        columns={COLUMNS}
        of={rows}
        keyOf={({ type }) => type}
        empty="The cluster has not reported on the present spec."
      />
    </Section>
  );
}
