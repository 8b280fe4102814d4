import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ListPage, type ListPageProps, shownPage } from "@/components/ui/list-page";
import { useSelection } from "@/components/ui/selection";
import { targetsIn } from "@/lib/client/bulk";
import { strayParams } from "@/lib/client/url-query";
import { useUrlState } from "@/lib/client/url-state";
import type { Matching } from "@/lib/contract/changes";
import type { Feed } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";
import { BULK } from "./actions";
import { BulkBar } from "./bulk-bar";
import { BulkPanel } from "./bulk-panel";

const OWN_PARAMS = ["bulk", "of", "marks", "panel"];

interface BulkListProps<Row> extends ListPageProps<Row> {
  name: Matching["list"];
  /** The stored object that a row stands for, if there is one. */
  objectOf: (row: Row) => Feed | undefined;
}

/** A list of stored objects, of which several can be changed at once. */
export function BulkList<Row>({ name: list, objectOf, ...props }: BulkListProps<Row>): ReactNode {
  const { noun, query, input, filterParams, keyOf } = props;
  const url = useUrlState();
  const search = useSearchParams();
  const mistakes = [...props.mistakes, ...strayParams(search, filterParams, OWN_PARAMS)];
  // Every filter of the list is passed on. The server refuses one that it would not heed.
  const given = Object.entries(input).filter(([name]) => filterParams.includes(name));
  const filters = { ...Object.fromEntries(given), q: input.q, list };
  const page = shownPage({ query, mistakes });
  const nameOf = (row: Row): string | undefined => {
    const object = objectOf(row);
    return object && describe(object);
  };
  const selection = useSelection(
    page?.items ?? [],
    { nameOf, idOf: keyOf },
    JSON.stringify(filters),
  );
  const objects = selection.rows.flatMap((row) => objectOf(row) ?? []);
  const action = BULK[list].actions.find((each) => each === url.get("bulk"));
  const bar = page && objects.length > 0 && (
    <BulkBar {...{ noun, selection, objects, filters, page }} />
  );
  return (
    <>
      <ListPage {...props} mistakes={mistakes} selection={selection} footer={bar} />
      {action && mistakes.length === 0 && (
        <BulkPanel
          key={action}
          {...{ list, action, noun }}
          targets={targetsIn(search.getAll("of"), filters)}
          onDone={selection.clear}
          onClose={() => url.push({ bulk: "", of: "", marks: "" })}
        />
      )}
    </>
  );
}
