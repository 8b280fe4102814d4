import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { paramIn } from "@/lib/client/url-state";
import type { Page } from "@/lib/contract/common";
import { EmptyLine } from "./empty";
import { Filter } from "./filter";
import { ParamLink } from "./link";
import { Loaded } from "./loaded";
import { Section } from "./page";
import { Pager } from "./pager";
import { RowsSkeleton } from "./skeleton";
import { type Column, type Sorting, Table } from "./table";

/** So many rows are taken in at a glance, and need no filter. */
export const FEW = 8;

/** For a filter box, which must not vanish under the cursor when its text is cleared. */
export function useStaysTrue(now: boolean): boolean {
  const [ever, setEver] = useState(now);
  if (now && !ever) setEver(true);
  return ever || now;
}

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
  const isNeeded = useStaysTrue(
    input.q !== "" || (!!page && page.total > Math.min(FEW, page.size)),
  );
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
  flush?: boolean;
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

interface ListSectionProps<Row, Data> extends Omit<ListTableProps<Row>, "of" | "label"> {
  title: string;
  hint?: ReactNode;
  of: Omit<Listed<Row>, "page">;
  query: UseQueryResult<Data>;
  actions?: ReactNode;
  /** Above the rows. */
  lead?: (data: Data) => ReactNode;
}

/** All of the above under a title, for a table that has a query of its own. */
export function ListSection<Row, Data extends Page<Row>>(
  props: ListSectionProps<Row, Data>,
): ReactNode {
  const { title, hint, query, actions, lead, ...table } = props;
  const of = { ...props.of, page: query.data };
  return (
    <Section title={title} hint={hint} aside={<ListControls of={of}>{actions}</ListControls>}>
      <Loaded query={query} what={`the ${of.noun}s`} skeleton={<RowsSkeleton rows={2} />}>
        {(data) => (
          <>
            {lead?.(data)}
            <ListTable {...table} of={of} label={title} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
