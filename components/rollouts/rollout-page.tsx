"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { SubscriptionLink } from "@/components/objects/links";
import { ObjectPage } from "@/components/objects/object-page";
import { RevisionDiff } from "@/components/revisions/revision-diff";
import { RollbackPanel } from "@/components/revisions/rollback-panel";
import { PAGES } from "@/components/shell/pages";
import { StatusBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { None } from "@/components/ui/empty";
import { Fact, Facts } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { queries } from "@/lib/client/queries";
import { usePathParams, useTableQuery } from "@/lib/client/url-state";
import { objects, urls, withParams } from "@/lib/client/urls";
import { named } from "@/lib/contract/common";
import { causeInWords } from "@/lib/contract/revisions";
import {
  getRollout,
  PHASE_WORDS,
  type RolloutDetail,
  type RolloutPhase,
} from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";
import { ClusterTable } from "./cluster-table";
import { Controls, GateButtons, OrderDialogs } from "./controls";
import { type Orders, useOrders } from "./orders";
import { PHASE_LOOKS, PHASE_TONES } from "./phase";
import { Pipeline } from "./stages";

export function RolloutPage(): ReactNode {
  const name = named.parse(usePathParams());
  const query = useQuery(queries.rollout({ ...name, ...useTableQuery(getRollout) }));
  const orders = useOrders();
  return (
    <ObjectPage
      title={keyOf(name)}
      parent={PAGES.rollouts}
      object={objects.rollout(name)}
      query={query}
      actions={query.data && <Controls rollout={query.data} orders={orders} />}
      badge={({ phase }) => (
        <StatusBadge state={PHASE_LOOKS[phase]}>{PHASE_WORDS[phase]}</StatusBadge>
      )}
      panels={
        query.data && (
          <>
            <OrderDialogs rollout={query.data} orders={orders} />
            <RollbackPanel app={query.data.subscription} />
          </>
        )
      }
    >
      {(rollout) => (
        <>
          <Headline rollout={rollout} orders={orders} />
          <Vitals rollout={rollout} />
          <Section title="Stages">
            <Pipeline stages={rollout.stages} />
          </Section>
          <ClusterTable rollout={rollout} />
          <Changes rollout={rollout} />
          <Events of={rollout.events} />
        </>
      )}
    </ObjectPage>
  );
}

const NEXT_STEPS: Partial<Record<RolloutPhase, string>> = {
  Halted: "No further cluster gets it. Apply a fix, try again, skip the cluster, or roll back.",
  RolledBack: "The hub still holds the failed revision. Apply a fix, or roll back to discard it.",
  Aborted: "The hub still holds this revision. Apply a fix, or roll back to discard it.",
  Paused: "Clusters that have it keep it, and are still watched.",
};

function Headline({ rollout, orders }: { rollout: RolloutDetail; orders: Orders }): ReactNode {
  const { phase, message, obstacle, cannotApprove, failure } = rollout;
  const isGated = phase === "AwaitingApproval" && !obstacle;
  return (
    <div className="space-y-2">
      {obstacle && (
        <Notice tone="warn" title="The Subscription holds still, and so does its rollout">
          {obstacle}
        </Notice>
      )}
      <Notice
        tone={PHASE_TONES[phase]}
        title={message}
        action={isGated && <GateButtons rollout={rollout} orders={orders} />}
      >
        {isGated ? cannotApprove : NEXT_STEPS[phase]}
      </Notice>
      {failure && phase === "Aborted" && (
        <Notice tone="bad" title={`It had failed on ${failure.cluster.name}: ${failure.message}`} />
      )}
    </div>
  );
}

function Vitals({ rollout }: { rollout: RolloutDetail }): ReactNode {
  const { subscription, revision, stable, cause, author, startedAt, phase } = rollout;
  const link = (to: number | undefined): ReactNode =>
    to ? (
      <TextLink href={withParams(urls.subscription(subscription), { tab: "revisions", to })}>
        {to}
      </TextLink>
    ) : (
      <None />
    );
  return (
    <Facts>
      <Fact label="Subscription">
        <SubscriptionLink of={subscription} />
      </Fact>
      <Fact label="Revision">
        {link(revision)} {cause && <span className="text-muted">{causeInWords({ cause })}</span>}
      </Fact>
      {phase !== "Completed" && <Fact label="Stable revision">{link(stable)}</Fact>}
      <Fact label="Author">{author ?? <None label="Not recorded" />}</Fact>
      <Fact label="Started">{startedAt ? <Age time={startedAt} /> : <None />}</Fact>
      <Fact label="On failure">{rollout.onFailure}</Fact>
      <Fact label="Deadline per cluster">{rollout.progressDeadline}</Fact>
    </Facts>
  );
}

function Changes({ rollout }: { rollout: RolloutDetail }): ReactNode {
  const { subscription, revision, stable, phase, fallback } = rollout;
  const from = phase === "Completed" ? fallback?.sequence : stable;
  if (!revision || revision === from || !rollout.cause) return null;
  return (
    <Section
      title="What changes"
      hint={from ? `From revision ${from} to ${revision}.` : "The first revision."}
    >
      <RevisionDiff app={subscription} from={from} to={revision} />
    </Section>
  );
}

function Events({ of }: { of: RolloutDetail["events"] }): ReactNode {
  if (of.total === 0) return null;
  return (
    <Section title="Decisions">
      <Rows>
        {of.items.map(({ what, who, reason, when }, index) => (
          <Row key={index} end={<Age time={when} />}>
            <span>
              {what}{" "}
              <span className="text-muted">
                by {who}
                {reason && `: ${reason}`}
              </span>
            </span>
          </Row>
        ))}
      </Rows>
      <More of={of} />
    </Section>
  );
}
