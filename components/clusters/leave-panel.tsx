import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ImpactView } from "@/components/impact/impact-view";
import { Few, Name } from "@/components/objects/links";
import { Button, ButtonLink } from "@/components/ui/button";
import { Choice } from "@/components/ui/choice";
import { Panel } from "@/components/ui/dialog";
import { Failure, Loaded } from "@/components/ui/loaded";
import { LocalTable } from "@/components/ui/local-table";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { call, failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Named, Some } from "@/lib/contract/common";
import {
  leaveCluster,
  type LeavePreview,
  type Leaving,
  type Left,
  type Resident,
} from "@/lib/contract/membership";
import { describe, feedKey } from "@/lib/model/feed";

const CHOICES: { value: Leaving["workloads"]; title: string; detail: string }[] = [
  {
    value: "keep",
    title: "Keep them running",
    detail: "Berth lets go at once. Joining again picks them up, without a restart.",
  },
  {
    value: "remove",
    title: "Remove them",
    detail: "The cluster leaves once its agent has deleted them.",
  },
];

interface LeavePanelProps {
  cluster: Named;
  /** Its workloads are being removed already, so all that is left to choose is to stop waiting. */
  isLeaving: boolean;
  /** A removal has begun, which the page follows from here. */
  onBegun: () => void;
  onClose: () => void;
}

export function LeavePanel({ cluster, isLeaving, onBegun, onClose }: LeavePanelProps): ReactNode {
  const url = useUrlState();
  const { name } = cluster;
  const workloads = url.get("workloads") === "remove" && !isLeaving ? "remove" : "keep";
  const leave = useMutation({
    mutationFn: () => call(leaveCluster, { ...cluster, workloads }),
    onSuccess: ({ gone }) => {
      if (gone) return;
      onBegun();
      onClose();
    },
  });
  const isOpen = leave.isIdle || leave.isError;
  const preview = useQuery({ ...queries.leavePreview({ ...cluster, workloads }), enabled: isOpen });
  const verb = isLeaving ? `Detach ${name}` : `Leave, and ${workloads} the workloads`;

  // A removal that has only begun closes the panel, but not in the same frame.
  const left = leave.data?.gone ? leave.data : undefined;
  const footer = left ? (
    <ActionBar>
      <ButtonLink variant="primary" href={urls.clusters}>
        Back to Clusters
      </ButtonLink>
    </ActionBar>
  ) : (
    <ActionBar
      note={leave.isPending ? "Leaving…" : "Its credentials are revoked when it has left."}
    >
      <Button onClick={onClose}>Cancel</Button>
      <Button
        needs="manageClusters"
        variant="danger"
        disabled={!preview.isSuccess || !isOpen}
        onClick={() => leave.mutate()}
      >
        {verb}
      </Button>
    </ActionBar>
  );

  return (
    <Panel title={`Take ${name} out of the fleet`} onClose={onClose} footer={footer}>
      {leave.error && <Failure title="It cannot leave" failure={failureOf(leave.error)} />}
      {left ? (
        <Farewell name={name} left={left} />
      ) : (
        <>
          {isLeaving ? (
            <Notice tone="warn" title="Detaching stops waiting for the agent">
              What it has not removed keeps running, and Berth no longer manages it.
            </Notice>
          ) : (
            <Choice
              label="Its workloads"
              options={CHOICES}
              value={workloads}
              onChange={(value) => url.replace({ workloads: value })}
            />
          )}
          <Loaded query={preview} what="what would follow" skeleton={<RowsSkeleton />}>
            {(data) => (
              <>
                <Consequences preview={data} removes={workloads === "remove"} />
                {workloads === "keep" && (
                  <Residents
                    title={`${isLeaving ? "May remain" : "Keeps running"} on ${name}`}
                    of={data.residents}
                  />
                )}
              </>
            )}
          </Loaded>
        </>
      )}
    </Panel>
  );
}

function Consequences({
  preview,
  removes,
}: {
  preview: LeavePreview;
  removes: boolean;
}): ReactNode {
  const { impact, works, obstacle } = preview;
  return (
    <>
      {removes && obstacle && (
        <Notice tone="warn" title="The removal will have to wait">
          {obstacle}
        </Notice>
      )}
      {works.total > 0 && (
        <Notice
          tone={removes ? "warn" : "info"}
          title={
            removes
              ? "Its ManifestWorks are deleted, with their objects"
              : "Its ManifestWorks stay on the hub, and their objects keep running"
          }
        >
          <Few of={works} limit={10}>
            {(work) => work}
          </Few>
        </Notice>
      )}
      <ImpactView impact={impact} />
    </>
  );
}

function Farewell({ name, left }: { name: string; left: Left }): ReactNode {
  return (
    <>
      <Notice tone="ok" title={`${name} has left the fleet`} />
      {left.notes.map((note) => (
        <Notice key={note} tone="warn" title={note} />
      ))}
      <Residents title={`May remain on ${name}`} of={left.remaining} />
    </>
  );
}

const COLUMNS: Column<Resident>[] = [
  {
    title: "Object",
    rank: ({ object }) => describe(object),
    cell: ({ object }) => <Name of={object} />,
  },
  {
    title: "Delivered by",
    rank: ({ owner }) => owner,
    type: "wrapping",
    cell: ({ owner }) => owner,
  },
];

function Residents({ title, of }: { title: string; of: Some<Resident> }): ReactNode {
  return (
    <Section title={title}>
      <LocalTable
        label={title}
        noun="object"
        scope="residents"
        columns={COLUMNS}
        of={of}
        keyOf={({ object, owner }) => `${owner} ${feedKey(object)}`}
        empty="Nothing that Berth still delivered."
      />
    </Section>
  );
}
