import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { useSteadyRows } from "@/components/ui/steady-rows";
import type { Health, ReplicaCount } from "@/lib/contract/common";
import { Replicas } from "./counts";
import { Standing } from "./status";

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
  /** Facts about the clusters themselves, below the rows. */
  footer?: MatrixRow[];
}

/** On a laptop. With more, the corner says how many there are to scroll through. */
export const COLUMNS_IN_VIEW = 4;
const ROW_HEADER =
  "left-0 min-w-36 px-3 py-1.5 text-left font-normal sm:sticky lg:w-80 lg:min-w-80";

/** Things by clusters: the console's signature view. */
export function Matrix({ label, corner, columns, rows: given, footer }: MatrixProps): ReactNode {
  const { rows, holdProps } = useSteadyRows(given, (row) => row.key);
  return (
    <div className="relative isolate max-h-[78vh] overflow-auto rounded-lg border">
      <table aria-label={label} className="h-px w-full border-separate border-spacing-0">
        <thead className="sticky top-0 z-10">
          <tr>
            <th scope="col" className={clsx(ROW_HEADER, "border-b bg-subtle align-bottom")}>
              <span className="flex justify-between gap-3 text-xs text-muted">
                <span className="font-strong">{corner}</span>
                {columns.length > COLUMNS_IN_VIEW && (
                  <span className="flex items-center gap-1">
                    {columns.length} clusters
                    <ArrowRight aria-hidden className="size-3" />
                  </span>
                )}
              </span>
            </th>
            {columns.map(({ key, header, marked }) => (
              <th
                key={key}
                scope="col"
                style={{ width: `${72 / columns.length}%` }}

                className={clsx(
                  "min-w-44 border-b border-l px-3 py-2 text-left align-top font-normal",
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
              <th
                scope="row"
                className={clsx(ROW_HEADER, "h-9 border-b bg-canvas sm:whitespace-nowrap")}
              >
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
        {footer && (
          <tfoot className="bg-subtle text-xs [&>tr:first-child>*]:border-t [&>tr:first-child>*]:pt-3 [&>tr:last-child>*]:pb-3">
            {footer.map(({ key, header, cells }) => (
              <tr key={key}>
                <th scope="row" className={clsx(ROW_HEADER, "bg-subtle text-muted")}>
                  {header}
                </th>
                {columns.map((column, index) => (
                  <td key={column.key} className="border-l px-3 py-1.5 whitespace-nowrap">
                    {cells[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tfoot>
        )}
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

interface CellStatusProps {
  drifted?: boolean;
  health: Health;
  replicas?: ReplicaCount;
  /** Between the two, as far as there is room. */
  children?: ReactNode;
}

export function CellStatus({ health, drifted, replicas, children }: CellStatusProps): ReactNode {
  return (
    <span className="flex items-baseline gap-3">
      <Standing of={{ health, drifted }} />
      <span className="w-0 flex-1 truncate font-mono text-xs text-muted">{children}</span>
      {replicas && <Replicas count={replicas} />}
    </span>
  );
}
