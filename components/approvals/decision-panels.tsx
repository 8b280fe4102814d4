import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ClusterPicker } from "@/components/clusters/cluster-picker";
import { ImpactView } from "@/components/impact/impact-view";
import { NameLink } from "@/components/objects/links";
import { Panel } from "@/components/ui/dialog";
import { EmptyLine } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { More } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import type { ApprovalDetail, DecisionPreview, InboxRow } from "@/lib/contract/overrides";
import { counted } from "@/lib/model/wording";
import { Decision, type DecisionProps } from "./decision";
import { Findings } from "./findings";

interface PanelProps extends Pick<DecisionProps, "onDecided"> {
  onClose: () => void;
}

interface JointPanelProps extends PanelProps, Pick<DecisionProps, "revisions" | "rejecting"> {
  /** The inbox, for the revisions' names. */
  rows: InboxRow[];
}

/** Several revisions, previewed and decided together. */
export function JointPanel({ rows, onClose, ...decision }: JointPanelProps): ReactNode {
  const { revisions } = decision;
  const query = useQuery(queries.decisionPreview({ revisions }));
  return (
    <Panel
      title={`Decide on ${counted(revisions.length, "revision")}`}
      onClose={onClose}
      footer={<Decision {...decision} {...shownBy(query)} />}
    >
      <Rows>
        {rows
          .filter(({ revision }) => revisions.includes(revision))
          .map(({ revision, override, sequence, deleted, author = "an unknown author" }) => (
            <Row
              key={revision}
              end={
                <span className="text-muted">{`${deleted ? "Deletion" : `Revision ${sequence}`}, by ${author}`}</span>
              }
            >
              <NameLink of={override} href={urls.approval(revision)} />
            </Row>
          ))}
      </Rows>
      <Forecast query={query} />
    </Panel>
  );
}

/** One revision, for some of the clusters that wait for it. */
export function PartialPanel({
  detail,
  onClose,
  onDecided,
}: PanelProps & { detail: ApprovalDetail }): ReactNode {
  const [clusters, setClusters] = useState<string[]>([]);
  const choice = { revisions: [detail.revision], clusters };
  const query = useQuery({ ...queries.decisionPreview(choice), enabled: clusters.length > 0 });
  return (
    <Panel
      title="Approve for chosen clusters first"
      onClose={onClose}
      footer={
        <Decision key={clusters.join()} {...choice} {...shownBy(query)} onDecided={onDecided} />
      }
    >
      <ClusterPicker
        label="Clusters that wait for it"
        clusters={detail.awaitedOn.items}
        chosen={clusters}
        onChange={setClusters}
      />
      <More of={detail.awaitedOn} />
      {clusters.length > 0 ? (
        <Forecast query={query} />
      ) : (
        <EmptyLine>Choose a cluster to see what would change there.</EmptyLine>
      )}
    </Panel>
  );
}

/** A preview that could not be renewed is nothing to approve. */
function shownBy(
  query: UseQueryResult<DecisionPreview>,
): Pick<DecisionProps, "impact" | "cannotApprove"> {
  return query.isSuccess
    ? { impact: query.data.impact, cannotApprove: query.data.cannotApprove }
    : {};
}

function Forecast({ query }: { query: UseQueryResult<DecisionPreview> }): ReactNode {
  return (
    <Loaded query={query} what="what approving does" skeleton={<PageSkeleton />}>
      {({ findings, impact }) => (
        <>
          <Findings of={findings} />
          <ImpactView impact={impact} />
        </>
      )}
    </Loaded>
  );
}
