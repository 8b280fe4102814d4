import type { ReactNode } from "react";
import { ActionBar } from "@/components/ui/page";
import type { Selection } from "@/components/ui/selection";
import { decimal } from "@/lib/client/wording";
import type { Page } from "@/lib/contract/common";
import { counted } from "@/lib/model/wording";

interface SelectionBarProps<Row> {
  noun: string;
  selection: Selection<Row>;
  /** With it, the selection can reach past the page. */
  page?: Page<Row>;
  failure?: ReactNode;
  /** The actions. */
  children: ReactNode;
}

const INLINE = "font-strong text-accent hover:underline";

export function SelectionBar<Row>(props: SelectionBarProps<Row>): ReactNode {
  const { noun, selection, page, failure, children } = props;
  const note = (
    <span className="flex flex-wrap gap-x-4 tabular-nums">
      <span className="font-strong text-ink">
        {selection.isAll && page
          ? `All ${counted(page.total, noun)} that match are selected`
          : `${counted(selection.rows.length, noun)} selected`}
      </span>
      {!selection.isAll && page && page.total > page.items.length && (
        <button type="button" className={INLINE} onClick={selection.selectAll}>
          Select all {decimal(page.total)} that match
        </button>
      )}
      <button type="button" className={INLINE} onClick={selection.clear}>
        Deselect
      </button>
    </span>
  );
  return (
    <section aria-label="Selection" className="shrink-0">
      {failure}
      <ActionBar note={note}>{children}</ActionBar>
    </section>
  );
}
