import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ActionTag } from "@/components/impact/action-tag";
import { Name } from "@/components/objects/links";
import { Diff } from "@/components/ui/diff";
import { Disclosure } from "@/components/ui/disclosure";
import { EmptyLine } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { More } from "@/components/ui/pager";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import type { Named } from "@/lib/contract/common";
import { describe, feedKey } from "@/lib/model/feed";

const OPEN_DIFFS = 6;

/** What differs between two revisions of a Subscription: its spec, its feeds and its overrides. */
export function RevisionDiff({
  app,
  from,
  to,
}: {
  app: Named;
  from?: number;
  to: number;
}): ReactNode {
  const query = useQuery(queries.revisionDiff({ ...app, from, to }));
  const sides: [string, string] = [from ? `Revision ${from}` : "Before", `Revision ${to}`];
  return (
    <Loaded query={query} what="the revisions" skeleton={<RowsSkeleton rows={3} />}>
      {({ changes, note }) => (
        <>
          {changes.total === 0 && <EmptyLine>The two revisions have the same content.</EmptyLine>}
          <div key={`${from} ${to}`} className="divide-y frame empty:hidden">
            {changes.items.map(({ object, before, after }, index) => {
              const action = !before ? "Create" : after ? "Update" : "Delete";
              return (
                <Disclosure
                  key={feedKey(object)}
                  label={`${action} ${describe(object)}`}
                  startOpen={from !== undefined && index < OPEN_DIFFS}
                  summary={
                    <>
                      <ActionTag action={action} />
                      <Name of={object} />
                    </>
                  }
                >
                  <Diff before={before} after={after} sides={sides} />
                </Disclosure>
              );
            })}
          </div>
          <More of={changes} />
          {note && <p className="text-muted">{note}</p>}
        </>
      )}
    </Loaded>
  );
}
