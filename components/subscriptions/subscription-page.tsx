"use client";

import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { ReviewNotice } from "@/components/approvals/review-notice";
import { ObjectPage } from "@/components/objects/object-page";
import { PauseControl, PausedNotice } from "@/components/objects/pause";
import { PlacementTab } from "@/components/placement/placement-tab";
import { Phase, RolloutNotice } from "@/components/rollouts/phase";
import { PAGES } from "@/components/shell/pages";
import { Replicas, TallyCounts } from "@/components/status/counts";
import { Problems, Warnings } from "@/components/status/problems";
import { StandingBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { Fact, Facts } from "@/components/ui/facts";
import { lazyPanel, lazyView } from "@/components/ui/lazy";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { queries } from "@/lib/client/queries";
import { usePathParams, useUrlQuery, useUrlState } from "@/lib/client/url-state";
import { objects, urls, withParams } from "@/lib/client/urls";
import { named } from "@/lib/contract/common";
import { matrixQuery, type SubscriptionDetail } from "@/lib/contract/subscriptions";
import { feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { ExcludedClusters } from "./excluded";
import { FeedMatrix, MatrixDrift } from "./feed-matrix";
import { ReplicaSplit } from "./replica-split";
import { STRATEGY_NAMES } from "./strategy";

// The first screen needs none of these.
const DeliveredPanel = lazyPanel(async () => (await import("./delivered-panel")).DeliveredPanel);
const GraphTab = lazyView(async () => (await import("@/components/graph/graph-tab")).GraphTab);
const RevisionsTab = lazyView(
  async () => (await import("@/components/revisions/revisions-tab")).RevisionsTab,
);

export function SubscriptionPage(): ReactNode {
  const name = named.parse(usePathParams());
  const query = useQuery(queries.subscription({ ...name, ...useUrlQuery(matrixQuery) }));
  return (
    <ObjectPage
      title={keyOf(name)}
      parent={PAGES.subscriptions}
      object={objects.subscription(name)}
      query={query}
      tabs={[
        { value: "placement", label: "Placement", content: <PlacementTab app={name} /> },
        { value: "graph", label: "Graph", content: <GraphTab app={name} /> },
        { value: "revisions", label: "Revisions", content: <RevisionsTab app={name} /> },
      ]}
      actions={
        query.data && (
          <>
            <PauseControl object={objects.subscription(name)} paused={query.data.paused} />
            <ButtonLink needs={objects.subscription(name)} href={urls.subscriptionForm(name)}>
              <ListChecks /> Open as form
            </ButtonLink>
          </>
        )
      }
      badge={(app) => <StandingBadge of={app} />}
    >
      {(app) => (
        <>
          <Alerts app={app} />
          <Vitals app={app} />
          <FeedMatrix app={app} />
          <MatrixDrift matrix={app.matrix} />
          <ReplicaSplit matrix={app.matrix} />
          {app.excluded.total > 0 && (
            <Section title="Excluded clusters">
              <ExcludedClusters of={app.excluded} app={app} />
            </Section>
          )}
          <OpenCell app={app} />
        </>
      )}
    </ObjectPage>
  );
}

function Alerts({ app }: { app: SubscriptionDetail }): ReactNode {
  const unexplained =
    app.problems.total === 0 &&
    ["Failed", "Unknown"].includes(app.health) &&
    app.message !== app.rollout?.message;
  return (
    <div className="space-y-2 empty:hidden">
      {app.deleting && (
        <Notice tone="info" title="Being deleted">
          It goes once every cluster has removed its objects.
        </Notice>
      )}
      {app.paused && <PausedNotice what="Subscription" />}
      <RolloutNotice of={app.rollout} />
      <Problems of={app.problems} />
      {unexplained && (
        <Notice tone={app.health === "Failed" ? "bad" : "warn"} title={app.message} />
      )}
      <Warnings of={app.warnings} />
      {app.waiting.items.map((waiting) => (
        <ReviewNotice key={waiting.revision} {...waiting} />
      ))}
      <More of={app.waiting} />
    </div>
  );
}

function Vitals({ app }: { app: SubscriptionDetail }): ReactNode {
  return (
    <Facts>
      <Fact label="Clusters">
        <TallyCounts tally={app.clusters} />
      </Fact>
      <Fact label="Replicas ready">
        <Replicas count={app.replicas} />
      </Fact>
      <Fact label="Strategy">
        <TextLink href={urls.placement(app)}>{STRATEGY_NAMES[app.strategy]}</TextLink>
      </Fact>
      <Fact label="Revision">
        {app.revision ? (
          <TextLink href={withParams(urls.subscription(app), { tab: "revisions" })}>
            {app.revision}
          </TextLink>
        ) : (
          <None />
        )}
      </Fact>
      {app.rollout && (
        <Fact label="Rollout">
          <TextLink href={urls.rollout(app.rollout)}>
            <Phase of={app.rollout.phase} />
          </TextLink>
        </Fact>
      )}
      <Fact label="Created">
        <Age time={app.created} />
      </Fact>
    </Facts>
  );
}

function OpenCell({ app }: { app: SubscriptionDetail }): ReactNode {
  const url = useUrlState();
  const cluster = url.get("cluster");
  const feed = app.matrix.feeds.find((row) => feedKey(row.feed) === url.get("feed"))?.feed;
  if (!cluster || !feed) return null;
  const close = (): void => url.push({ cluster: "", feed: "", view: "" });
  return <DeliveredPanel app={app} cluster={cluster} feed={feed} onClose={close} />;
}
