import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Unknown } from "@/components/ui/empty";
import { Section } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { useSorting } from "@/lib/client/url-state";
import type { Drift } from "@/lib/contract/common";
import { Status } from "./status";

export interface DriftedObject {
  key: string;
  /** Names the object. Absent where the page is about one object. */
  label?: ReactNode;
  drift: Drift[];
}

type Row = Drift & Omit<DriftedObject, "drift">;

const OBJECT: Column<Row> = { title: "Object", cell: ({ label }) => label };
const COLUMNS: Column<Row>[] = [
  {
    title: "What changed",
    type: "story",
    cell: ({ deleted, fields = [] }) =>
      deleted ? "The object was deleted" : <code className="text-xs">{fields.join(", ")}</code>,
  },
  {
    title: "By",
    sort: "by",
    rank: ({ manager }) => manager ?? "",
    cell: ({ manager }) => manager ?? <Unknown />,
  },
  {
    title: "Times",
    sort: "times",
    rank: ({ count = 1 }) => -count,
    type: "number",
    cell: ({ count = 1 }) => count,
  },
  {
    title: "Last",
    sort: "last",
    rank: ({ time }) => -Date.parse(time),
    type: "number",
    cell: ({ time }) => <Age time={time} />,
  },
  {
    title: "State",
    cell: ({ repaired }) => (
      <Status state={repaired ? "Ready" : "Drifted"}>
        {repaired ? "Repaired" : "Not repaired"}
      </Status>
    ),
  },
];

/** Changes that others made on the cluster: what lasts first, then the latest. Nothing if there are none. */
export function DriftSection({ of }: { of: DriftedObject[] }): ReactNode {
  const order = useSorting("drift");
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
      <Table
        label="Drift"
        columns={rows[0]?.label ? [OBJECT, ...COLUMNS] : COLUMNS}
        rows={rows}
        {...order}
        keyOf={({ key }) => key}
      />
    </Section>
  );
}
