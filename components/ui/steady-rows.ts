import { type DOMAttributes, useState } from "react";

/**
 * Holds the order of rows while the pointer or the focus is among them, so that a live update
 * never moves the row being used. Their content still updates, and new rows go last.
 */
export function useSteadyRows<Row>(
  rows: Row[],
  keyOf: (row: Row) => string,
): { rows: Row[]; holdProps: DOMAttributes<HTMLElement> } {
  const [held, setHeld] = useState<Map<string, number>>();
  const hold = (): void =>
    setHeld((order) => order ?? new Map(rows.map((row, index) => [keyOf(row), index])));
  const release = (): void => setHeld(undefined);
  const place = (row: Row): number => held?.get(keyOf(row)) ?? Number.MAX_SAFE_INTEGER;
  return {
    rows: held ? rows.toSorted((a, b) => place(a) - place(b)) : rows,
    holdProps: { onPointerEnter: hold, onFocus: hold, onPointerLeave: release, onBlur: release },
  };
}
