"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { foreignQueries } from "@/lib/client/live";
import type { ForeignKindView } from "@/lib/contract/foreign";
import { ForeignObjects } from "./foreign-objects";
import { useChosenKind } from "./kind-navigation";

/** The objects of a Clusternet or an OCM that runs on the hub. */
export function ForeignPage(): ReactNode {
  const query = useQuery(foreignQueries.kinds({}));
  const kind = useChosenKind(query.data?.kinds);
  return (
    <Page
      title={kind ? `${kind.kind.replace(/y$/, "ie")}s` : "Other systems"}
      badge={<Tag>Read-only</Tag>}
      flush
    >
      <Loaded
        query={query}
        what="the hub's kinds"
        skeleton={<RowsSkeleton rows={8} flush />}
        banner
      >
        {() => <Content kind={kind} />}
      </Loaded>
    </Page>
  );
}

function Content({ kind }: { kind?: ForeignKindView }): ReactNode {
  if (!kind)
    return (
      <Empty title="No other system runs on this hub">
        Berth installed all of its kinds, and shows their objects on its other pages.
      </Empty>
    );
  if (kind.namespaced === undefined)
    return (
      <Empty title={`This hub has no ${kind.kind} of ${kind.system}`}>
        It does not serve that kind of the API group {kind.group}, which comes with {kind.system}.
      </Empty>
    );
  return (
    <>
      <Notice banner tone="info" title={`${kind.system} looks after these, not Berth`}>
        Berth did not install this kind, runs no controller for it, and changes none of its objects.
        The status is as {kind.system} last reported it.
      </Notice>
      <ForeignObjects kind={kind} />
    </>
  );
}
