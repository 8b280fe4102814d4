import clsx from "clsx";
import type { ReactNode } from "react";
import { useSteadyRows } from "@/components/ui/steady-rows";
import type { Health, ReplicaCount } from "@/lib/contract/common";
import { Replicas } from "./counts";
import { Status } from "./status";

export interface MatrixRow {
  key: string;
  header: ReactNode;
  /** One for each column; null where the row's subject is not on that cluster. */
  cells: (ReactNode | null)[];
}

interface MatrixProps {
  label: string;
  /** What the rows are. */
  corner: string;
  columns: { key: string; header: ReactNode; marked?: boolean }[];
  rows: MatrixRow[];
}

const ROW_HEADER = "left-0 border-b px-3 py-1.5 text-left font-normal sm:sticky md:w-80";

/** Things by clusters: the console's signature view. */
export function Matrix({ label, corner, columns, rows: given }: MatrixProps): ReactNode {
  const { rows, holdProps } = useSteadyRows(given, (row) => row.key);
  return (
    <div className="relative isolate max-h-[78vh] overflow-auto rounded-lg border">
      <table aria-label={label} className="h-px w-full border-separate border-spacing-0">
        <thead className="sticky top-0 z-10">
          <tr>
            <th scope="col" className={clsx(ROW_HEADER, "bg-subtle align-bottom")}>
              <span className="text-xs font-strong text-muted">{corner}</span>
            </th>
            {columns.map(({ key, header, marked }) => (
              <th
                key={key}
                scope="col"
                style={{ width: `${70 / columns.length}%` }}
                className={clsx(
                  "min-w-40 border-b border-l px-3 py-2 text-left align-top font-normal",
                  marked ? "bg-accent-soft" : "bg-subtle",
                )}
              >
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody {...holdProps} className="[&>tr:last-child>*]:border-b-0">
          {rows.map(({ key, header, cells }) => (
            <tr key={key}>
              <th scope="row" className={clsx(ROW_HEADER, "h-9 bg-canvas whitespace-nowrap")}>
                {header}
              </th>
              {columns.map((column, index) => (
                <td key={column.key} className="h-full border-b border-l p-0">
                  {cells[index] ?? <span className="px-3 text-xs text-muted">Not placed</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const TINTS: Record<Health, string> = {
  Ready: "",
  Progressing: "bg-busy-soft",
  Unknown: "bg-hover",
  Failed: "bg-bad-soft",
};

/** For the link that fills a cell. */
export function cellStyle(health: Health): string {
  return clsx(
    "flex h-full min-h-9 flex-col justify-center px-3 py-1.5 -outline-offset-2",
    "ring-accent transition-colors ring-inset hover:ring",
    TINTS[health],
  );
}

export function CellStatus(props: { health: Health; replicas?: ReplicaCount }): ReactNode {
  return (
    <span className="flex items-baseline justify-between gap-4">
      <Status state={props.health} />
      {props.replicas && <Replicas count={props.replicas} />}
    </span>
  );
}
