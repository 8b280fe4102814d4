"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DraftActions } from "@/components/editor/draft-actions";
import { useDraftsRestored } from "@/components/shell/kept-drafts";
import { PAGES } from "@/components/shell/pages";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { blankSubscription } from "@/lib/client/subscription-form";
import { useTextDrafts } from "@/lib/client/text-drafts";
import { usePathParams } from "@/lib/client/url-state";
import { objects, urls } from "@/lib/client/urls";
import { named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { SubscriptionForm } from "./subscription-form";

const SKELETON = (
  <div className="space-y-6 gutter py-6">
    <PageSkeleton />
  </div>
);

export function NewSubscriptionPage(): ReactNode {
  const session = useQuery(queries.session);
  const isRestored = useDraftsRestored();
  return (
    <Page
      title="New Subscription"
      parent={PAGES.subscriptions}
      actions={<DraftActions of="" />}
      flush
    >
      <Loaded query={session} what="your rights" skeleton={SKELETON} banner>
        {({ rights }) => {
          const teams = rights.teams.filter(({ edits }) => edits).map(({ team }) => team);
          const start = blankSubscription((!rights.unbound && teams[0]) || "default");
          return isRestored ? <SubscriptionForm start={start} namespaces={teams} /> : SKELETON;
        }}
      </Loaded>
    </Page>
  );
}

export function EditSubscriptionPage(): ReactNode {
  const app = named.parse(usePathParams());
  const key = keyOf(app);
  const source = useQuery(queries.source(objects.subscription(app)));
  const isRestored = useDraftsRestored();
  const hasDraft = useTextDrafts((drafts) => key in drafts);
  // A draft outlives its Subscription, and can bring it back.
  const isOrphan = hasDraft && source.error && failureOf(source.error).code === "NotFound";
  const parent = { label: key, href: urls.subscription(app) };
  return (
    <Page title={`Edit ${app.name}`} parent={parent} actions={<DraftActions of={key} />} flush>
      {isOrphan ? (
        <SubscriptionForm app={app} start="" />
      ) : (
        <Loaded query={source} what={`Subscription ${key}`} skeleton={SKELETON} banner>
          {({ yaml }) => (isRestored ? <SubscriptionForm app={app} start={yaml} /> : SKELETON)}
        </Loaded>
      )}
    </Page>
  );
}
