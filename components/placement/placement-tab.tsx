import { useQuery } from "@tanstack/react-query";
import { Split, Scale } from "lucide-react";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { FeedLink } from "@/components/objects/links";
import { Problems, Warnings } from "@/components/status/problems";
import { Status } from "@/components/status/status";
import { STRATEGY_NAMES } from "@/components/subscriptions/strategy";
import { Button, ButtonLink } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Row, Rows } from "@/components/ui/rows";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { useUrlQuery, useUrlState } from "@/lib/client/url-state";
import { objects, urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { explainPlacement, type Explanation } from "@/lib/contract/placement";
import { feedKey } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { DomainSplits } from "./domain-splits";
import { Funnel } from "./funnel";
import { Verdicts } from "./verdicts";

const FILTERS = explainPlacement.input.omit({ namespace: true, name: true });

/** Why here, and why not there. */
export function PlacementTab({ app }: { app: Named }): ReactNode {
  const filters = useUrlQuery(FILTERS);
  const query = useQuery(queries.explanation({ ...app, ...filters }));
  return (
    <Loaded query={query} what="the placement" skeleton={<PageSkeleton />}>
      {(explanation) => (
        <>
          <div className="space-y-2 empty:hidden">
            <Problems of={explanation.problems} />
            <Warnings of={explanation.warnings} />
          </div>
          <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
            <Workloads of={explanation} />
            <Actions of={explanation} />
          </div>
          <div className="grid grid-cols-1 items-start gap-6 xl:auto-cols-fr xl:grid-flow-col">
            <Funnel steps={explanation.funnel} chosen={filters.step} />
            <DomainSplits splits={explanation.splits} workloads={explanation.workloads} />
          </div>
          <Verdicts of={explanation} filters={filters} />
          <Section title="Rules">
            <Rows>
              {explanation.rules.map((rule, index) => (
                <Row key={index}>{rule}</Row>
              ))}
            </Rows>
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Workloads({ of }: { of: Explanation }): ReactNode {
  return (
    <Facts>
      <Fact label="Strategy">{STRATEGY_NAMES[of.strategy]}</Fact>
      {of.workloads.map(({ feed, divided, replicas, unplaced }) => (
        <Fact key={feedKey(feed)} label={divided ? "Divided" : "Copied to each cluster"}>
          <span className="flex flex-wrap gap-x-3">
            <FeedLink of={feed} />
            {unplaced > 0 ? (
              <Status state="Failed">{`${unplaced} of ${counted(replicas, "replica")} unplaced`}</Status>
            ) : (
              counted(replicas, "replica")
            )}
          </span>
        </Fact>
      ))}
    </Facts>
  );
}

function Actions({ of }: { of: Explanation }): ReactNode {
  const url = useUrlState();
  const close = (): void => url.push({ panel: "" });
  const [first] = of.workloads;
  return (
    <div className="flex flex-wrap gap-2">
      {first && (
        <ButtonLink
          needs="readFleet"
          href={urls.suppose([
            { type: "scale", feed: first.feed, replicas: Math.max(1, first.replicas * 2) },
          ])}
        >
          <Split /> What if it grows?
        </ButtonLink>
      )}
      {of.canRebalance && (
        <Button needs={objects.subscription(of)} onClick={() => url.push({ panel: "rebalance" })}>
          <Scale /> Rebalance…
        </Button>
      )}
      {url.get("panel") === "rebalance" && (
        <ChangePanel
          action="rebalance"
          object={objects.subscription(of)}
          next={<Button onClick={close}>Done</Button>}
          onClose={close}
        />
      )}
    </div>
  );
}
