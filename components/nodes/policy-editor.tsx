import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DraftsKept } from "@/components/shell/kept-drafts";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Diff } from "@/components/ui/diff";
import { EmptyLine } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { usePaused } from "@/components/ui/typing-pause";
import { call } from "@/lib/client/call";
import { policyPreviewQuery } from "@/lib/client/node-groups";
import { useDraftedText } from "@/lib/client/text-drafts";
import type { Named } from "@/lib/contract/common";
import { type PolicyPreview, writePolicy } from "@/lib/contract/node-groups";
import { keyOf } from "@/lib/model/object";
import { GroupImpactView } from "./group-impact";
import { Refused, YamlField } from "./yaml-field";

interface PolicyEditorProps {
  cluster: Named;
  action: "apply" | "delete";
  /** What the text starts as. */
  yaml: string;
  onClose: () => void;
}

/** Writes one node-level object to one member, and shows what would follow first. */
export function PolicyEditor({ cluster, action, onClose, ...props }: PolicyEditorProps): ReactNode {
  // The key names the object that the text began as, so each has a draft of its own.
  const subject = props.yaml
    .match(/^(kind| {2}name| {2}namespace): .*/gm)
    ?.slice(0, 3)
    .join();
  const key = `policy ${action} ${keyOf(cluster)} ${subject}`;
  const { text: typed, base, isEdited, setText, discard } = useDraftedText(key, props.yaml);
  const finish = (): void => {
    discard();
    onClose();
  };
  const yaml = usePaused(typed);

  const change = { namespace: cluster.namespace, name: cluster.name, action, yaml };
  const preview = useQuery(policyPreviewQuery(change));
  const commit = useMutation({
    mutationFn: (previewId: string) => call(writePolicy, { ...change, previewId }),
    onSuccess: finish,
    onError: () => preview.refetch(),
  });
  const isCurrent = typed === yaml && !preview.isFetching;
  const ready =
    isCurrent && !preview.error && preview.data?.action !== "Unchanged" ? preview.data : undefined;
  const verb = action === "delete" ? "Delete from" : "Apply to";

  const footer = (
    <ActionBar
      note={
        commit.isPending
          ? "Writing…"
          : isCurrent
            ? "Nothing is written until you confirm."
            : "Planning…"
      }
    >
      <Button onClick={finish}>{isEdited ? "Discard the text" : "Cancel"}</Button>
      <Button
        variant={action === "delete" || ready?.group?.evictions.total ? "danger" : "primary"}
        disabled={!ready || commit.isPending}
        onClick={() => ready && commit.mutate(ready.id)}
      >
        {verb} {cluster.name}
      </Button>
    </ActionBar>
  );
  return (
    <Panel title={`${verb} ${cluster.name} alone`} {...{ onClose, footer }}>
      {base !== props.yaml && (
        <Notice tone="warn" title="The object has changed since you began this draft">
          Applying would undo that change too. The diff below shows it.
        </Notice>
      )}
      {action === "apply" && <YamlField label="YAML" value={typed} onChange={setText} />}
      {isEdited && <DraftsKept />}
      {commit.error && <Refused title="Nothing was written" error={commit.error} />}
      <Section title="What would follow">
        {preview.error ? (
          <Refused title="This cannot be written" error={preview.error} />
        ) : preview.data ? (
          <Consequences preview={preview.data} />
        ) : (
          <RowsSkeleton rows={3} />
        )}
      </Section>
    </Panel>
  );
}

function Consequences({
  preview: { action, before, after, group },
}: {
  preview: PolicyPreview;
}): ReactNode {
  if (action === "Unchanged")
    return <EmptyLine>Nothing differs from what the cluster has.</EmptyLine>;
  return (
    <div className="space-y-4">
      {group && <GroupImpactView impact={group} />}
      <div className="frame">
        <Diff {...{ before, after }} sides={["On the cluster now", "After this change"]} />
      </div>
    </div>
  );
}
