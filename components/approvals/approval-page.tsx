"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { LiveSubscriptions } from "@/components/impact/outcome";
import { ClusterLink, FeedLink, Few, OverrideLink } from "@/components/objects/links";
import { PAGES } from "@/components/shell/pages";
import { StatusBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { Button, ButtonLink } from "@/components/ui/button";
import { Diff } from "@/components/ui/diff";
import { Fact, Facts } from "@/components/ui/facts";
import { dataOf, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page, Section } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { usePathParams, useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { ApprovalDetail } from "@/lib/contract/overrides";
import { keyOf } from "@/lib/model/object";
import { Decision } from "./decision";
import { PartialPanel } from "./decision-panels";
import { CheckedImpact, Checks } from "./findings";

export function ApprovalPage(): ReactNode {
  const { revision = "" } = usePathParams();
  const query = useQuery(queries.approval({ revision }));
  const detail = dataOf(query);
  return (
    <Page
      title={detail ? `${keyOf(detail.override)}, revision ${detail.sequence}` : "Revision"}
      parent={PAGES.approvals}
      badge={detail && <StatusBadge state={detail.state} />}
      footer={detail && <Choices key={revision} detail={detail} />}
    >
      <Loaded query={query} what="this revision" skeleton={<PageSkeleton />}>
        {(loaded) => <Revision detail={loaded} />}
      </Loaded>
    </Page>
  );
}

function Choices({ detail }: { detail: ApprovalDetail }): ReactNode {
  const url = useUrlState();
  // The user's own approval for some clusters changes the impact, and is no cause for a warning.
  const [round, setRound] = useState(0);
  const { revision, impact, cannotApprove, awaitedOn } = detail;
  const close = (): void => url.push({ panel: "" });
  return (
    <>
      <Decision key={round} revisions={[revision]} {...{ impact, cannotApprove }} over={!impact}>
        {awaitedOn.total > 1 && (
          <Button
            needs="approve"
            disabled={cannotApprove !== undefined}
            onClick={() => url.push({ panel: "clusters" })}
          >
            Choose clusters…
          </Button>
        )}
      </Decision>
      {impact && url.get("panel") === "clusters" && (
        <PartialPanel
          detail={detail}
          onClose={close}
          onDecided={() => {
            setRound(round + 1);
            close();
          }}
        />
      )}
    </>
  );
}

function Revision({ detail }: { detail: ApprovalDetail }): ReactNode {
  return (
    <>
      <Verdict detail={detail} />
      <Facts>
        <Fact label="Override">
          <OverrideLink of={detail.override} />
        </Fact>
        <Fact label="Feed">
          <FeedLink of={detail.feed} />
        </Fact>
        <Fact label="Author">{detail.author ?? "Not recorded"}</Fact>
        <Fact label="Written">
          <Age time={detail.created} />
        </Fact>
        <Clusters label="Runs on" of={detail.runsOn} />
        <Clusters label="Waits on" of={detail.awaitedOn} />
      </Facts>
      <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[6fr_5fr]">
        {detail.impact ? (
          <Section title="What approving does">
            <CheckedImpact revision={detail.revision} impact={detail.impact} />
          </Section>
        ) : (
          detail.feed && <Affected feed={detail.feed} />
        )}
        <div className="min-w-0 space-y-6">
          {detail.impact && (
            <Section
              title="Findings"
              hint="From the other overrides, and a dry run on the members."
            >
              <Checks revision={detail.revision} impactId={detail.impact.id} />
            </Section>
          )}
          {detail.supersededBy && <Newest revision={detail.supersededBy} since={detail} />}
          <Section
            title={detail.deleted ? "The override is deleted" : "What changed in the override"}
          >
            <div className="frame">
              <Diff
                before={detail.before}
                after={detail.after}
                sides={["Released before", `Revision ${detail.sequence}`]}
              />
            </div>
          </Section>
        </div>
      </div>
    </>
  );
}

function Clusters({ label, of }: { label: string; of: ApprovalDetail["runsOn"] }): ReactNode {
  if (of.total === 0) return null;
  return (
    <Fact label={label}>
      <Few of={of} limit={6}>
        {(cluster) => <ClusterLink of={cluster} />}
      </Few>
    </Fact>
  );
}

/** What the edits since a revision have made of it. */
function Newest({ revision, since }: { revision: string; since: ApprovalDetail }): ReactNode {
  const newest = useQuery(queries.approval({ revision })).data;
  if (!newest) return null;
  return (
    <Section title="Edited since" hint={newest.author && `By ${newest.author}.`}>
      <div className="frame">
        <Diff
          before={since.after}
          after={newest.after}
          sides={[`Revision ${since.sequence}`, `Revision ${newest.sequence}`]}
        />
      </div>
    </Section>
  );
}

function Verdict({ detail }: { detail: ApprovalDetail }): ReactNode {
  const { state, outcome, supersededBy } = detail;
  if (state === "Waiting") return null;
  const next = (
    <ButtonLink href={supersededBy ? urls.approval(supersededBy) : urls.approvals}>
      {supersededBy ? "See the newest revision" : "Back to the inbox"}
    </ButtonLink>
  );
  return <Notice tone={state === "Released" ? "ok" : "info"} title={outcome} action={next} />;
}

/** After a decision: the Subscriptions in which to watch it take effect. */
function Affected({ feed }: { feed: NonNullable<ApprovalDetail["feed"]> }): ReactNode {
  const apps = useQuery(queries.feed(feed)).data?.subscriptions;
  return apps && <LiveSubscriptions of={apps} />;
}
