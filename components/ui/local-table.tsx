import type { ReactNode } from "react";
import { useArrangement } from "@/lib/client/url-state";
import { decimal } from "@/lib/client/wording";
import type { Some } from "@/lib/contract/common";
import { wordsIn } from "@/lib/model/filter";
import { ranked } from "@/lib/model/ranking";
import { Filter } from "./filter";
import { FEW, NoneListed, useStaysTrue } from "./list-section";
import { type Column, Table } from "./table";

interface LocalTableProps<Row> {
  label: string;
  /** One row, as in "Filter conditions". */
  noun: string;
  /** Where the URL keeps its filter and its order. Tables of one scope are filtered and sorted together. */
  scope: string;
  /** Those with a `rank` can be sorted by. */
  columns: Column<Row>[];
  of: Row[] | Some<Row>;
  keyOf: (row: Row) => string;
  /** What it means that there are no rows. */
  empty?: ReactNode;
}

/** A table whose rows came in one answer, and are filtered and sorted in the browser. */
export function LocalTable<Row>(props: LocalTableProps<Row>): ReactNode {
  const { label, noun, scope, of, keyOf, empty } = props;
  const { items, total } = Array.isArray(of) ? { items: of, total: of.length } : of;
  const input = useArrangement(scope);
  const hasFilter = useStaysTrue(input.q !== "" || items.length > FEW);
  if (total === 0) return empty && <NoneListed of={{ noun, input: { q: "" } }}>{empty}</NoneListed>;

  const columns = props.columns.map(sortable);
  const fitting = items.filter((row) => fits(row, columns, wordsIn(input.q)));
  const rank = input.sort && columns.find(({ sort }) => sort === input.sort)?.rank;
  const rows = rank ? ranked(fitting, rank, input.order) : fitting;
  return (
    <div className="space-y-2">
      {hasFilter && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Filter label={`Filter ${noun}s`} value={input.q} scope={scope} wordsOnly />
          <span aria-live="polite" className="text-muted tabular-nums">
            {input.q && `${rows.length} of ${items.length}`}
          </span>
        </div>
      )}
      {rows.length > 0 ? (
        <Table {...{ label, columns, rows, keyOf, scope }} sorting={input} />
      ) : (
        <NoneListed of={{ noun, scope, input }}>{empty}</NoneListed>
      )}
      {total > items.length && (
        <p className="text-muted">
          and {decimal(total - items.length)} more
          {(input.q || rank) && ", which are neither filtered nor sorted"}
        </p>
      )}
    </div>
  );
}

function sortable<Row>(column: Column<Row>): Column<Row> {
  const byTitle = column.title.toLowerCase().replace(/\W+/g, "-");
  return { ...column, sort: column.rank && (column.sort ?? byTitle) };
}

function fits<Row>(row: Row, columns: Column<Row>[], words: string[]): boolean {
  const texts = columns.map(({ rank }) => rank?.(row)).filter((rank) => typeof rank === "string");
  const text = texts.join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}
