"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ImpactView } from "@/components/impact/impact-view";
import { LiveSubscriptions } from "@/components/impact/outcome";
import { FeedLink, OverrideLink } from "@/components/objects/links";
import { PAGES } from "@/components/shell/pages";
import { StatusBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Diff } from "@/components/ui/diff";
import { Fact, Facts } from "@/components/ui/facts";
import { dataOf, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page, Section } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { usePathParams } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { ApprovalDetail } from "@/lib/contract/overrides";
import { keyOf } from "@/lib/model/object";
import { Decision } from "./decision";

export function ApprovalPage(): ReactNode {
  const { revision = "" } = usePathParams();
  const query = useQuery(queries.approval({ revision }));
  const detail = dataOf(query);
  return (
    <Page
      title={detail ? `${keyOf(detail.override)}, revision ${detail.sequence}` : "Revision"}
      parent={PAGES.approvals}
      badge={detail && <StatusBadge state={detail.state} />}
      footer={
        detail?.impact && <Decision key={revision} revision={revision} impact={detail.impact} />
      }
    >
      <Loaded query={query} what="this revision" skeleton={<PageSkeleton />}>
        {(loaded) => <Revision detail={loaded} />}
      </Loaded>
    </Page>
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
      </Facts>
      <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[6fr_5fr]">
        {detail.impact ? (
          <Section title="What approving does">
            <ImpactView impact={detail.impact} />
          </Section>
        ) : (
          detail.feed && <Affected feed={detail.feed} />
        )}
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
    </>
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
