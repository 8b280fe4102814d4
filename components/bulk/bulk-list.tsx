import dynamic from "next/dynamic";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ListPage, type ListPageProps } from "@/components/ui/list-page";
import { dataOf } from "@/components/ui/loaded";
import { useSelection } from "@/components/ui/selection";
import { targetsIn } from "@/lib/client/bulk";
import { useUrlState } from "@/lib/client/url-state";
import { matching, type Matching } from "@/lib/contract/changes";
import type { Feed } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";
import { BULK } from "./actions";
import { BulkBar } from "./bulk-bar";

// The preview is most of the code, and no part of a list's first screen.
const BulkPanel = dynamic(() => import("./bulk-panel").then((module) => module.BulkPanel), {
  ssr: false,
});

interface BulkListProps<Row> extends ListPageProps<Row> {
  list: Matching["list"];
  /** The stored object that a row stands for, if there is one. */
  objectOf: (row: Row) => Feed | undefined;
}

/** A list of stored objects, of which several can be changed at once. */
export function BulkList<Row>({ list, objectOf, ...props }: BulkListProps<Row>): ReactNode {
  const { noun, query, input, keyOf } = props;
  const url = useUrlState();
  const named = useSearchParams().getAll("of");
  const filters = matching.parse({ ...input, list });
  const page = dataOf(query);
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
      <ListPage {...props} selection={selection} footer={bar} />
      {action && (
        <BulkPanel
          key={action}
          {...{ action, noun }}
          targets={targetsIn(named, filters)}
          onDone={selection.clear}
          onClose={() => url.push({ bulk: "", of: "", marks: "" })}
        />
      )}
    </>
  );
}
