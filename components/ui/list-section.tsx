import { type ReactNode, useState } from "react";
import { paramIn } from "@/lib/client/url-state";
import type { Page } from "@/lib/contract/common";
import { EmptyLine } from "./empty";
import { Filter } from "./filter";
import { ParamLink } from "./link";
import { Pager } from "./pager";
import { type Column, type Sorting, Table } from "./table";

/** So many rows are taken in at a glance, and need no filter. */
const FEW = 8;

/** One of the tables of a detail page, and how the URL asks for it. */
export interface Listed<Row> {
  /** Its rows, as in "Filter nodes". */
  noun: string;
  scope?: string;
  input: Partial<Sorting> & { q: string };
  /** Absent while it loads. */
  page?: Page<Row>;
  wordsOnly?: boolean;
}

/** Its filter and its pager, then `children`, for the end of a section's title line. */
export function ListControls<Row>(props: { of: Listed<Row>; children?: ReactNode }): ReactNode {
  const { noun, scope, input, page, wordsOnly } = props.of;
  // Once shown it stays: the last rows are still the filtered few when its text has just been cleared.
  const [isNeeded, setNeeded] = useState(false);
  if (!isNeeded && (input.q || (page?.total ?? 0) > FEW)) setNeeded(true);
  return (
    <div className="flex flex-wrap items-center gap-2">
      {isNeeded && <Filter label={`Filter ${noun}s`} value={input.q} {...{ scope, wordsOnly }} />}
      {page && <Pager of={page} param={paramIn(scope, "page")} />}
      {props.children}
    </div>
  );
}

/** In place of its rows. `children` say what it means that there are none at all. */
export function NoneListed<Row>(props: { of: Listed<Row>; children: ReactNode }): ReactNode {
  const { noun, scope, input } = props.of;
  if (!input.q) return <EmptyLine>{props.children}</EmptyLine>;
  return (
    <EmptyLine>
      No {noun} fits this filter.{" "}
      <ParamLink params={{ [paramIn(scope, "q")]: "" }} className="underline hover:text-accent">
        Clear it
      </ParamLink>
    </EmptyLine>
  );
}

interface ListTableProps<Row> {
  of: Listed<Row>;
  label: string;
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  empty?: ReactNode;
}

export function ListTable<Row>({ of, empty, ...table }: ListTableProps<Row>): ReactNode {
  const {
    page,
    scope,
    input: { sort, order = "asc" },
  } = of;
  if (!page?.total) return <NoneListed of={of}>{empty}</NoneListed>;
  return <Table rows={page.items} sorting={{ sort, order }} scope={scope} {...table} />;
}
