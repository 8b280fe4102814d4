import type { ReactNode } from "react";
import { useIsStale } from "@/lib/client/freshness";
import type { List } from "@/lib/client/list";
import type { ParamMistake } from "@/lib/client/url-query";
import { useUrlState } from "@/lib/client/url-state";
import { shortened } from "@/lib/client/wording";
import type { Page as PageOf } from "@/lib/contract/common";
import { counted } from "@/lib/model/wording";
import { Button } from "./button";
import { Empty } from "./empty";
import { Filter } from "./filter";
import { dataOf, Loaded } from "./loaded";
import { Notice } from "./notice";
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

export interface ListPageProps<Row>
  extends ListFrame, List<Sorting & { q: string; page: number }, PageOf<Row>> {
  /** One row, as in "3 clusters". */
  noun: string;

  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  /** Shown when there is nothing to list, as opposed to nothing that matches. */
  empty: ReactNode;
  filters?: ReactNode;

  /** The rows have no labels to select by. */
  wordsOnly?: boolean;
  selection?: Selection<Row>;
  footer?: ReactNode;
}

/** The rows in view, which are all that can be selected. */
export function shownPage<Data>({
  query,
  mistakes,
}: Pick<List<unknown, Data>, "query" | "mistakes">): Data | undefined {
  return mistakes.length > 0 ? undefined : dataOf(query);
}

/** A page that is one table, filtered, sorted and paged by the server, as the URL says. */
export function ListPage<Row>(props: ListPageProps<Row>): ReactNode {
  const { title, noun, query, input, mistakes, columns, keyOf, selection } = props;
  const page = shownPage(props);
  const bar = (
    <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b gutter py-2">
      <Filter label={`Filter ${noun}s`} value={input.q} wordsOnly={props.wordsOnly} />
      {props.filters}
      <span role="status" className="ml-auto text-muted tabular-nums">
        {page && page.total > 0 && counted(page.total, noun)}
      </span>
      {page && <Pager of={page} />}
    </div>
  );
  return (
    <Page
      title={title}
      actions={props.actions}
      bar={
        <>
          {props.tabs}
          {mistakes.length === 0 && bar}
        </>
      }
      footer={props.footer}
      flush
    >
      {mistakes.length > 0 ? (
        <Refusal mistakes={mistakes} />
      ) : (
        <Loaded
          query={query}
          what={`the ${noun}s`}
          skeleton={<RowsSkeleton rows={8} flush />}
          banner
        >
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
      )}
    </Page>
  );
}

function Refusal({ mistakes }: { mistakes: ParamMistake[] }): ReactNode {
  const url = useUrlState();
  // A bulk action goes too, or it would open on all the rows.
  const names = [...mistakes.map(({ name }) => name), "bulk", "of", "marks", "page"];
  const drop = (): void => url.push(Object.fromEntries(names.map((name) => [name, ""])));
  return (
    <Notice
      banner
      tone="bad"
      title="This link has a filter that cannot be applied"
      action={<Button onClick={drop}>List without it</Button>}
    >
      {mistakes.map(({ name, value, why }) => (
        <p key={name}>
          <code className="text-xs">{shortened(`${name}=${value}`, 80)}</code>: {why}
        </p>
      ))}
      <p>Nothing is listed or acted on, since that would be more than the link means.</p>
    </Notice>
  );
}

function NoRows<Row>({ noun, input, empty, filterParams }: ListPageProps<Row>): ReactNode {
  const url = useUrlState();
  const stale = useIsStale();
  if (filterParams.some(url.get) || input.page > 1) {
    const clear = (): void =>
      url.push(Object.fromEntries([...filterParams, "page"].map((name) => [name, ""])));
    return (
      <Empty title="No matches" action={<Button onClick={clear}>Clear filters</Button>}>
        No {noun} fits these filters.
      </Empty>
    );
  }
  if (stale) return <Empty title="None were last seen">There may be {noun}s by now.</Empty>;
  return empty;
}
