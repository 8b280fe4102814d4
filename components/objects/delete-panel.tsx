import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Outcome } from "@/components/impact/outcome";
import { commitLabel, PreviewView, writesAnything } from "@/components/impact/preview-view";
import { Button, ButtonLink } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { useChangeFlow } from "@/lib/client/change-flow";
import type { Feed } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";

interface DeletePanelProps {
  object: Feed;
  /** Where to go once the object is gone. */
  list: { label: string; href: string };
  onClose: () => void;
}

/** Shows what a deletion would remove, and where, before it offers to do it. */
export function DeletePanel({ object, list, onClose }: DeletePanelProps): ReactNode {
  const flow = useChangeFlow();
  const { preview, failure, committed } = flow;
  const start = (): void => flow.start({ action: "delete", objects: [object] });
  const onOpen = useEffectEvent(start);
  useEffect(() => onOpen(), []);

  const footer = committed ? (
    <ActionBar>
      <ButtonLink variant="primary" href={list.href}>
        Back to {list.label}
      </ButtonLink>
    </ActionBar>
  ) : (
    <ActionBar note={flow.committing ? "Deleting…" : "Nothing is deleted until you confirm."}>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="danger"
        disabled={
          !preview || !writesAnything(preview) || preview.blockers.length > 0 || flow.committing
        }
        onClick={flow.commit}
      >
        {preview ? commitLabel("delete", preview) : "Delete"}
      </Button>
    </ActionBar>
  );

  return (
    <Panel title={`Delete ${describe(object)}`} onClose={onClose} footer={footer}>
      {failure && <Failure title="Cannot delete it" failure={failure} retry={start} />}
      {preview?.blockers.map(({ message }) => (
        <Notice key={message} tone="bad" title={message} />
      ))}
      {committed && <Outcome action="delete" committed={committed} />}
      {!committed && preview && <PreviewView preview={preview} replaced={flow.replaced} />}
      {!preview && !failure && <PageSkeleton />}
    </Panel>
  );
}
