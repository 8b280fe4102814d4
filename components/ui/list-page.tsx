import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useIsStale } from "@/lib/client/freshness";
import { useUrlState } from "@/lib/client/url-state";
import type { Page as PageOf } from "@/lib/contract/common";
import { counted } from "@/lib/model/wording";
import { Button } from "./button";
import { Empty } from "./empty";
import { Filter } from "./filter";
import { Loaded } from "./loaded";
import { Page } from "./page";
import { Pager } from "./pager";
import type { Selection } from "./selection";
import { RowsSkeleton } from "./skeleton";
import { type Column, type Sorting, Table } from "./table";

/** What lists that are tabs of one page share. */
export interface ListFrame {
  title: string;
  actions?: ReactNode;
  tabs?: ReactNode;
}

export interface ListPageProps<Row> extends ListFrame {
  /** One row, as in "3 clusters". */
  noun: string;
  query: UseQueryResult<PageOf<Row>>;
  input: Sorting & { q: string; page: number };
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  /** Shown when there is nothing to list, as opposed to nothing that matches. */
  empty: ReactNode;
  filters?: ReactNode;
  /** The parameters that `filters` set. */
  filterParams?: readonly string[];
  /** The rows have no labels to select by. */
  wordsOnly?: boolean;
  selection?: Selection<Row>;
  footer?: ReactNode;
}

/** A page that is one table, filtered, sorted and paged by the server, as the URL says. */
export function ListPage<Row>(props: ListPageProps<Row>): ReactNode {
  const { title, noun, query, input, columns, keyOf, selection } = props;
  const bar = (
    <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b gutter py-2">
      <Filter label={`Filter ${noun}s`} value={input.q} wordsOnly={props.wordsOnly} />
      {props.filters}
      <span role="status" className="ml-auto text-muted tabular-nums">
        {query.data && query.data.total > 0 && counted(query.data.total, noun)}
      </span>
      {query.data && <Pager of={query.data} />}
    </div>
  );
  return (
    <Page
      title={title}
      actions={props.actions}
      bar={
        <>
          {props.tabs}
          {bar}
        </>
      }
      footer={props.footer}
      flush
    >
      <Loaded query={query} what={`the ${noun}s`} skeleton={<RowsSkeleton rows={8} flush />} banner>
        {({ items }) =>
          items.length === 0 ? (
            <NoRows {...props} />
          ) : (
            <Table
              label={title}
              rows={items}
              sorting={input}
              {...{ columns, keyOf, selection }}
              flush
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function NoRows<Row>({
  noun,
  input,
  empty,
  filterParams = ["health"],
}: ListPageProps<Row>): ReactNode {
  const url = useUrlState();
  const stale = useIsStale();
  const params = ["q", ...filterParams];
  if (params.some(url.get) || input.page > 1) {
    const clear = (): void =>
      url.push(Object.fromEntries([...params, "page"].map((name) => [name, ""])));
    return (
      <Empty title="No matches" action={<Button onClick={clear}>Clear filters</Button>}>
        No {noun} fits these filters.
      </Empty>
    );
  }
  if (stale) return <Empty title="None were last seen">There may be {noun}s by now.</Empty>;
  return empty;
}
