import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import type { Feed, Named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";

/** Open while the URL's `rollback` names a revision of the app. */
export function RollbackPanel({ app }: { app: Named }): ReactNode {
  const sequence = Number(useUrlState().get("rollback"));
  return sequence > 0 && <Rollback key={sequence} app={app} sequence={sequence} />;
}

function Rollback({ app, sequence }: { app: Named; sequence: number }): ReactNode {
  const url = useUrlState();
  const query = useQuery(queries.revisions(app));
  const close = (): void => url.push({ rollback: "" });
  const subject = `${keyOf(app)} to revision ${sequence}`;
  // The rollback may push its own target out of the history, and the panel must outlive that.
  const [object, setObject] = useState<Feed>();
  const listed = query.data?.revisions.find((each) => each.sequence === sequence)?.object;
  if (listed && !object) setObject(listed);
  if (object) {
    const done = <Button onClick={close}>Done</Button>;
    return (
      <ChangePanel
        action="rollback"
        object={object}
        subject={subject}
        next={done}
        onClose={close}
      />
    );
  }
  return (
    <Panel title={`Roll back ${subject}`} onClose={close}>
      <Loaded query={query} what="the revisions" skeleton={<PageSkeleton />}>
        {() => (
          <Empty title="Not found">Revision {sequence} is not among those that are kept.</Empty>
        )}
      </Loaded>
    </Panel>
  );
}
