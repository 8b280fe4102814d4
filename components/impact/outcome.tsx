import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ReviewNotice } from "@/components/approvals/review-notice";
import { ClusterLink, Name, NameLink, SubscriptionLink } from "@/components/objects/links";
import { RolloutNotice } from "@/components/rollouts/phase";
import { Problems } from "@/components/status/problems";
import { Status } from "@/components/status/status";
import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Committed } from "@/lib/client/change-flow";
import { queries } from "@/lib/client/queries";
import { pageOfObject, urls } from "@/lib/client/urls";
import type { Change, HubChange } from "@/lib/contract/changes";
import type { Named, OverrideName, Some } from "@/lib/contract/common";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";
import { onlyWaits } from "./preview-view";

const DONE = {
  Create: "Created",
  Update: "Updated",
  Delete: "Deleted",
  Unchanged: "Unchanged",
  Absent: "Was not there",
};
const CONFIRMED = {
  apply: "Applied",
  delete: "Deleted",
  rebalance: "Rebalancing",
  restore: "Restored",
  rollback: "Rolled back",
  pause: "Paused",
  resume: "Resumed",
  cordon: "Cordoned",
  drain: "Draining",
  uncordon: "Uncordoned",
  failover: "Failed over",
  mark: "Saved",
};
const MOST_RESULTS = 50;
const MOST_WATCHED = 4;

/** What the server confirmed, and where to watch it take effect. */
export function Outcome(props: { action: Change["action"]; committed: Committed }): ReactNode {
  const { results, preview } = props.committed;
  const { reach, subscriptions, works } = preview.impact;
  const waits = [...subscriptions.items, ...works.items].some(({ warnings }) =>
    warnings.items.some(({ code }) => code === "Paused"),
  );
  return (
    <>
      <Notice tone="ok" title={onlyWaits(preview) ? "Submitted" : CONFIRMED[props.action]}>
        {reach.touched > 0
          ? `The hub has the change, and passes it on to ${counted(reach.touched, "cluster")}.`
          : "The hub has the change. No cluster changes now."}
        {waits && " What is paused gets it once it is resumed."}
      </Notice>
      {preview.waiting.items.map(({ override }) => (
        <AwaitedReview key={describe(override)} override={override} />
      ))}
      {props.action !== "delete" && <LiveSubscriptions of={subscriptions} />}
      <Results results={results} />
    </>
  );
}

/** The revision gets its name a moment after the write, when Berth records it. */
function AwaitedReview({ override }: { override: OverrideName }): ReactNode {
  const latest = useQuery(queries.override(override)).data?.latest;
  return latest?.state === "Waiting" && <ReviewNotice {...latest} />;
}

function Results({ results }: { results: HubChange[] }): ReactNode {
  const items = results.slice(0, MOST_RESULTS);
  return (
    <Section title="On the hub">
      <Rows>
        {items.map(({ object, action }) => (
          <Row key={feedKey(object)} end={<span className="text-muted">{DONE[action]}</span>}>
            {action === "Delete" ? (
              <Name of={object} />
            ) : (
              <NameLink of={object} href={pageOfObject(object)} />
            )}
          </Row>
        ))}
      </Rows>
      <More of={{ items, total: results.length }} />
    </Section>
  );
}

export function LiveSubscriptions({ of }: { of: Some<Named> }): ReactNode {
  if (of.total === 0) return null;
  const items = of.items.slice(0, MOST_WATCHED);
  return (
    <Section title="Live status">
      {items.map(({ namespace, name }) => (
        <LiveSubscription key={keyOf({ namespace, name })} app={{ namespace, name }} />
      ))}
      <More of={{ items, total: of.total }} />
    </Section>
  );
}

function LiveSubscription({ app }: { app: Named }): ReactNode {
  const query = useQuery(queries.subscription({ ...app, size: 8 }));
  return (
    <Loaded query={query} what={keyOf(app)} skeleton={<RowsSkeleton rows={2} />}>
      {({ health, problems, matrix, rollout }) => (
        <>
          <RolloutNotice of={rollout} />
          <Problems of={problems} />
          <Rows>
            <li className="flex flex-wrap items-center gap-x-3 gap-y-1 bg-subtle py-1.5 pr-1.5 pl-3">
              <SubscriptionLink of={app} />
              <Status state={health} />
              <ButtonLink href={urls.subscription(app)} className="ml-auto">
                Watch {app.name}
              </ButtonLink>
            </li>
            {matrix.columns.items.map((cluster) => (
              <Row key={keyOf(cluster)} end={<Status state={cluster.health} />}>
                <ClusterLink of={cluster} />
              </Row>
            ))}
          </Rows>
          <More of={matrix.columns} />
        </>
      )}
    </Loaded>
  );
}
