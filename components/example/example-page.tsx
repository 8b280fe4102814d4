"use client";

import { useQuery } from "@tanstack/react-query";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { DraftActions } from "@/components/editor/draft-actions";
import { Tag } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { usePathParams, useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { named } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { Example } from "./example";

/** Edit a delivered object, and get the override that does it. */
export function ExamplePage(): ReactNode {
  const app = named.parse(usePathParams());
  const url = useUrlState();
  const cluster = url.get("cluster") ?? notFound();
  const feed = url.get("feed") ?? notFound();
  const query = useQuery(queries.delivered({ ...app, cluster, feed }));
  const { data } = query;
  const draftKey = `example ${keyOf(app)} ${cluster} ${feed}`;
  return (
    <Page
      title="Override by example"
      parent={{ label: keyOf(app), href: urls.subscription(app) }}
      badge={data && <Tag>{`${describe(data.feed)} on ${data.cluster.name}`}</Tag>}
      actions={<DraftActions of={draftKey} />}
      flush
    >
      <Loaded
        query={query}
        what="the delivered object"
        skeleton={<RowsSkeleton rows={8} flush />}
        banner
      >
        {(object) => <Example key={draftKey} {...{ app, object, draftKey }} />}
      </Loaded>
    </Page>
  );
}
