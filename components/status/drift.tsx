import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Unknown } from "@/components/ui/empty";
import { LocalTable } from "@/components/ui/local-table";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import type { Drift } from "@/lib/contract/common";
import { Status } from "./status";

export interface DriftedObject {
  /** It names the object, and the filter looks there. */
  key: string;
  /** Absent where the page is about one object. */
  label?: ReactNode;
  drift: Drift[];
}

type Row = Drift & Omit<DriftedObject, "drift">;

const OBJECT: Column<Row> = { title: "Object", rank: ({ key }) => key, cell: ({ label }) => label };
const COLUMNS: Column<Row>[] = [
  {
    title: "What changed",
    rank: ({ deleted, fields = [] }) => (deleted ? "deleted" : fields.join()),
    type: "story",
    cell: ({ deleted, fields = [] }) =>
      deleted ? "The object was deleted" : <code className="text-xs">{fields.join(", ")}</code>,
  },
  {
    title: "By",
    rank: ({ manager }) => manager ?? "",
    cell: ({ manager }) => manager ?? <Unknown />,
  },
  {
    title: "Times",
    rank: ({ count = 1 }) => -count,
    type: "number",
    cell: ({ count = 1 }) => count,
  },
  {
    title: "Last",
    rank: ({ time }) => -Date.parse(time),
    type: "number",
    cell: ({ time }) => <Age time={time} />,
  },
  {
    title: "State",
    rank: ({ repaired }) => Number(repaired),
    cell: ({ repaired }) => (
      <Status state={repaired ? "Ready" : "Drifted"}>
        {repaired ? "Repaired" : "Not repaired"}
      </Status>
    ),
  },
];

/** Changes that others made on the cluster: what lasts first, then the latest. Nothing if there are none. */
export function DriftSection({
  of,
  scope = "drift",
}: {
  of: DriftedObject[];
  scope?: string;
}): ReactNode {
  const rows = of
    .flatMap(({ key, label, drift }) =>
      drift.map((each, index): Row => ({ ...each, key: `${key} ${index}`, label })),
    )
    .sort(
      (a, b) => Number(a.repaired) - Number(b.repaired) || Date.parse(b.time) - Date.parse(a.time),
    );
  if (rows.length === 0) return null;
  return (
    <Section title="Drift" hint="Changes that others made on the cluster.">
      <LocalTable
        label="Drift"
        noun="change"
        scope={scope}
        columns={rows[0]?.label ? [OBJECT, ...COLUMNS] : COLUMNS}
        of={rows}
        keyOf={({ key }) => key}
      />
    </Section>
  );
}
