import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { paramIn } from "@/lib/client/url-state";
import type { Rank } from "@/lib/model/ranking";
import { ParamLink } from "./link";
import { PageBox, RowBox, type Selection } from "./selection";
import { useSteadyRows } from "./steady-rows";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** The value of the `sort` parameter that orders by this column. */
  sort?: string;
  /** In a `LocalTable`: what the column is sorted by. If it is a text, the filter looks there too. */
  rank?: (row: Row) => Rank;
  /** Numbers align right, prose takes some spare width and a story all of it, and a menu has no visible title. */
  type?: keyof typeof TYPES;
  /** Another column says it too, so a phone leaves it out, and so does a narrow `@container`. */
  spare?: boolean;
}

export interface Sorting {
  sort?: string;
  order: "asc" | "desc";
}

interface TableProps<Row> {
  label: string;
  /** The first one names the row, and stays in view. */
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row) => string;
  /** Without it, no column offers to sort. */
  sorting?: Sorting;
  /** For one of several tables on a page. */
  scope?: string;
  /** Gives each row a checkbox. */
  selection?: Selection<Row>;
  /** Fills the page to its edges, rather than sitting in a frame. */
  flush?: boolean;
}

const TYPES = {
  number: "text-right tabular-nums whitespace-nowrap",
  prose: "w-[30%] min-w-56 wrap-anywhere",
  story: "w-full min-w-36 wrap-anywhere",
  bar: "w-2/5 min-w-28",
  wrapping: "",
  menu: "w-px py-0! text-right",
  text: "whitespace-nowrap",
};

export function Table<Row>(props: TableProps<Row>): ReactNode {
  const { label, columns, keyOf, sorting, scope, selection, flush } = props;
  const { rows, holdProps } = useSteadyRows(props.rows, keyOf);
  const styleOf = (column: Column<Row>): string =>
    clsx("border-b px-3 md:first:sticky md:first:left-0", TYPES[column.type ?? "text"], {
      "max-sm:hidden @max-3xl:hidden": column.spare,
      "first:pl-4 last:pr-4 md:first:pl-6": flush,
    });

  return (
    <div
      tabIndex={0}
      className={clsx(
        "relative isolate overflow-auto -outline-offset-2",
        flush ? "min-h-0" : "max-h-[70vh] rounded-lg border [&_tbody_tr:last-child>*]:border-b-0",
      )}
    >
      <table aria-label={label} className="w-full border-separate border-spacing-0 text-left">
        <thead className="sticky top-0 z-10">
          <tr>
            {columns.map((column, index) => (
              <Header
                key={column.title}
                {...{ column, sorting, scope }}
                className={styleOf(column)}
              >
                {index === 0 && selection && <PageBox selection={selection} />}
              </Header>
            ))}
          </tr>
        </thead>
        <tbody {...holdProps}>
          {rows.map((row) => (
            <tr
              key={keyOf(row)}
              className="*:bg-canvas hover:*:bg-subtle has-focus-visible:*:bg-subtle has-[th_:checked]:*:bg-accent-soft"
            >
              {columns.map((column, index) => {
                const Cell = index === 0 ? "th" : "td";
                return (
                  <Cell
                    key={column.title}
                    scope={index === 0 ? "row" : undefined}
                    className={clsx("h-9 py-1.5 font-normal", styleOf(column))}
                  >
                    {index === 0 && selection ? (
                      <span className="flex items-center gap-3">
                        <RowBox {...{ selection, row }} />
                        <span>{column.cell(row)}</span>
                      </span>
                    ) : (
                      column.cell(row)
                    )}
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Header<Row>(props: {
  column: Column<Row>;
  sorting?: Sorting;
  scope?: string;
  className: string;
  children: ReactNode;
}): ReactNode {
  const { column, sorting, scope } = props;
  const order = column.sort && column.sort === sorting?.sort ? sorting.order : undefined;
  const Arrow = order === "desc" ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={order && (order === "asc" ? "ascending" : "descending")}
      className={clsx("h-8 bg-subtle py-1 text-xs font-strong text-muted", props.className)}
    >
      {props.children}
      {column.sort && sorting ? (
        <ParamLink
          params={{
            [paramIn(scope, "sort")]: column.sort,
            [paramIn(scope, "order")]: order === "asc" ? "desc" : "",
            [paramIn(scope, "page")]: "",
          }}
          className={clsx("inline-flex items-center gap-1 hover:text-ink", order && "text-ink")}
        >
          {column.title}
          {order && <Arrow className="size-3" />}
        </ParamLink>
      ) : (
        <span className={clsx(column.type === "menu" && "sr-only")}>{column.title}</span>
      )}
    </th>
  );
}
