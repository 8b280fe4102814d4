import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Outcome } from "@/components/impact/outcome";
import { canCommit, commitLabel, PreviewView } from "@/components/impact/preview-view";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Diff } from "@/components/ui/diff";
import { EmptyLine } from "@/components/ui/empty";
import { Failure, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Section } from "@/components/ui/page";
import { PageSkeleton, RowsSkeleton } from "@/components/ui/skeleton";
import { TYPING_PAUSE_MS } from "@/components/ui/typing-pause";
import { type ChangeFlow, useChangeFlow } from "@/lib/client/change-flow";
import {
  type ClusterEdit,
  editedText,
  mistakeIn,
  rebased,
  startEdit,
} from "@/lib/client/cluster-edit";
import { queries } from "@/lib/client/queries";
import { useDraftedText } from "@/lib/client/text-drafts";
import { objects } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { MarkRows } from "./mark-rows";

/** Edits a cluster's labels and taints, and shows what would move before it saves. */
export function LabelsPanel(props: { cluster: Named; onClose: () => void }): ReactNode {
  const { cluster } = props;
  const source = useQuery(queries.sourceToEdit(objects.cluster(cluster)));
  const draft = useDraftedText(`labels ${keyOf(cluster)}`, "", { slight: true });
  const setEdit = (next: ClusterEdit): void => draft.setText(JSON.stringify(next));
  const edit = draft.isEdited
    ? (JSON.parse(draft.text) as ClusterEdit)
    : source.data && startEdit(source.data.yaml);
  const flow = useChangeFlow(draft.discard);
  function onClose(): void {
    draft.discard();
    props.onClose();
  }
  const stage = useStage(flow, edit);

  const footer = flow.committed ? (
    <ActionBar>
      <Button onClick={onClose}>Done</Button>
    </ActionBar>
  ) : (
    <ActionBar note={flow.committing ? "Saving…" : (flow.preview?.forbidden ?? NOTES[stage])}>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={stage !== "previewed" || !canCommit(flow.preview) || flow.committing}
        onClick={flow.commit}
      >
        {stage === "previewed" && flow.preview ? commitLabel("apply", flow.preview) : "Save"}
      </Button>
    </ActionBar>
  );

  return (
    <Panel title={`Labels and taints of ${cluster.name}`} onClose={onClose} footer={footer}>
      {flow.committed ? (
        <Outcome action="apply" committed={flow.committed} />
      ) : edit ? (
        <>
          <MarkRows marks={edit.marks} onChange={(marks) => setEdit({ ...edit, marks })} />
          <Section title="What would follow">
            <Consequences {...{ flow, stage, edit }} onRebase={setEdit} />
          </Section>
        </>
      ) : (
        <Loaded query={source} what={cluster.name} skeleton={<PageSkeleton />}>
          {() => null}
        </Loaded>
      )}
    </Panel>
  );
}

const NOTES = {
  untouched: "Nothing has been changed.",
  mistaken: "Fix the mistakes to save.",
  planning: "Planning…",
  overtaken: "Take in the other edit first.",
  previewed: "Nothing is written until you confirm.",
};
type Stage = keyof typeof NOTES;

/** Previews the edit whenever typing pauses, and says how far that has come. */
function useStage(flow: ChangeFlow, edit: ClusterEdit | undefined): Stage {
  const isMistaken = edit?.marks.some((mark) => mistakeIn(mark, edit.marks));
  const text = edit && !isMistaken ? editedText(edit) : undefined;
  const wanted = edit && text !== editedText(startEdit(edit.base)) ? text : undefined;

  const preview = useEffectEvent((text: string) =>
    flow.start({ action: "apply", files: [{ name: "cluster.json", text }] }),
  );
  useEffect(() => {
    if (wanted === undefined) return undefined;
    const timer = setTimeout(() => preview(wanted), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);

  if (wanted === undefined) return isMistaken ? "mistaken" : "untouched";
  if (flow.previewing || flow.request?.files?.[0]?.text !== wanted) return "planning";
  // A preview's ID covers the stored object, so an edit that comes after this check fails the commit.
  const write = flow.preview?.hub.items[0];
  const isOvertaken = write && write.action !== "Unchanged" && write.before !== edit?.base;
  return isOvertaken ? "overtaken" : "previewed";
}

interface ConsequencesProps {
  flow: ChangeFlow;
  stage: Stage;
  edit: ClusterEdit;
  onRebase: (edit: ClusterEdit) => void;
}

function Consequences({ flow, stage, edit, onRebase }: ConsequencesProps): ReactNode {
  const { preview, failure, request } = flow;
  if (stage === "planning") return <RowsSkeleton rows={3} />;
  if (stage === "untouched" || stage === "mistaken") {
    return <EmptyLine>As you edit, this shows what would move, and what would not fit.</EmptyLine>;
  }
  if (stage === "overtaken") {
    return <Overtaken edit={edit} stored={preview?.hub.items[0]?.before} onRebase={onRebase} />;
  }
  return (
    <>
      {failure && (
        <Failure
          title={preview ? "Cannot save" : "Cannot preview"}
          failure={failure}
          retry={request && (() => flow.start(request))}
        />
      )}
      {preview && <PreviewView preview={preview} replaced={flow.replaced} brief />}
    </>
  );
}

function Overtaken(
  props: Omit<ConsequencesProps, "flow" | "stage"> & { stored?: string },
): ReactNode {
  const { edit, stored, onRebase } = props;
  if (stored === undefined) return <Notice tone="bad" title="This cluster has been deleted" />;
  return (
    <>
      <Notice
        tone="bad"
        title="Nothing was written: someone else has edited this cluster"
        action={<Button onClick={() => onRebase(rebased(edit, stored))}>Keep both edits</Button>}
      >
        Their edit is below. Where both change the same key, yours would win.
      </Notice>
      <div className="frame">
        <Diff before={edit.base} after={stored} sides={["When you began", "Stored now"]} />
      </div>
    </>
  );
}
