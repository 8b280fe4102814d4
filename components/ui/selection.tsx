import { type ReactNode, useState } from "react";
import { toggled } from "@/lib/model/collections";
import { Checkbox } from "./field";
import { useKeys } from "./keys";

export interface Selection<Row> {
  /** Only rows that are in view: nothing is acted on unseen, unless `isAll` says so. */
  rows: Row[];
  /** Everything that the filters match, on other pages too. */
  isAll: boolean;
  /** Every row of this page that can be selected is. */
  isPage: boolean;
  /** A row without a name cannot be selected. */
  nameOf(row: Row): string | undefined;
  idOf(row: Row): string;
  toggle(row: Row): void;
  selectPage(): void;
  selectAll(): void;
  clear(): void;
  /** The row that has the focus. */
  focused(): Row | undefined;
}

/** Rows are read from the page, which holds their order while the focus is among them. */
function focusRow(step: number): void {
  const rows = [...document.querySelectorAll("main tbody tr")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[at < 0 ? 0 : at + step]?.querySelector("a")?.focus();
}

/** A list's selection, and its keys. "All" holds only for the `filters` that it was chosen under. */
export function useSelection<Row>(
  inView: Row[],
  { nameOf, idOf }: Pick<Selection<Row>, "nameOf" | "idOf">,
  filters = "",
): Selection<Row> {
  const [picked, setPicked] = useState<string[]>([]);
  const [allUnder, setAllUnder] = useState<string>();
  if (allUnder !== undefined && allUnder !== filters) setAllUnder(undefined);
  const isAll = allUnder === filters;
  const offered = inView.filter((row) => nameOf(row) !== undefined);
  const rows = isAll ? offered : offered.filter((row) => picked.includes(idOf(row)));

  function pick(ids: string[], all?: string): void {
    setPicked(ids);
    setAllUnder(all);
  }

  function focused(): Row | undefined {
    const id = document.activeElement?.closest("tr")?.querySelector("input")?.value;
    return offered.find((row) => idOf(row) === id);
  }

  const toggle = (row: Row): void => pick(toggled(rows.map(idOf), idOf(row)));
  useKeys({
    j: () => focusRow(1),
    k: () => focusRow(-1),
    x: () => {
      const row = focused();
      if (row) toggle(row);
    },
  });
  return {
    rows,
    isAll,
    isPage: rows.length > 0 && rows.length === offered.length,
    nameOf,
    idOf,
    toggle,
    focused,
    selectPage: () => pick(offered.map(idOf)),
    selectAll: () => pick([], filters),
    clear: () => pick([]),
  };
}

export function RowBox<Row>({
  selection,
  row,
}: {
  selection: Selection<Row>;
  row: Row;
}): ReactNode {
  const name = selection.nameOf(row);
  if (name === undefined) return <span className="size-4 shrink-0" />;
  return (
    <Checkbox
      aria-label={`Select ${name}`}
      value={selection.idOf(row)}
      checked={selection.rows.includes(row)}
      onChange={() => selection.toggle(row)}
    />
  );
}

export function PageBox<Row>({ selection }: { selection: Selection<Row> }): ReactNode {
  const { rows, isPage, clear, selectPage } = selection;
  return (
    <span className="float-left mr-3 flex">
      <Checkbox
        ref={(box) => void (box && (box.indeterminate = rows.length > 0 && !isPage))}
        aria-label="Select this page"
        checked={isPage}
        onChange={isPage ? clear : selectPage}
      />
    </span>
  );
}
