import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Failure, Offline } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { type ChangeRequest, useChangeFlow } from "@/lib/client/change-flow";
import { onReconnect, useIsOffline } from "@/lib/client/events";
import { type Preview, writesAnything } from "@/lib/contract/changes";
import { Outcome } from "./outcome";
import { canCommit, commitLabel, HubChanges, PreviewView, Replaced } from "./preview-view";

const WORDS = {
  apply: { verb: "Apply", busy: "Applying…", safe: "Nothing is written until you confirm." },
  delete: { verb: "Delete", busy: "Deleting…", safe: "Nothing is deleted until you confirm." },
  rebalance: { verb: "Rebalance", busy: "Rebalancing…", safe: "Nothing moves until you confirm." },
  restore: { verb: "Restore", busy: "Restoring…", safe: "Its content becomes a new revision." },
  rollback: {
    verb: "Roll back",
    busy: "Rolling back…",
    safe: "Its content becomes a new revision.",
  },
  pause: { verb: "Pause", busy: "Pausing…", safe: "Nothing is paused until you confirm." },
  resume: { verb: "Resume", busy: "Resuming…", safe: "Nothing ships until you confirm." },
  cordon: { verb: "Cordon", busy: "Cordoning…", safe: "Nothing changes until you confirm." },
  drain: { verb: "Drain", busy: "Starting…", safe: "Nothing moves until you confirm." },
  uncordon: { verb: "Uncordon", busy: "Uncordoning…", safe: "Nothing moves until you confirm." },
  failover: { verb: "Fail over", busy: "Starting…", safe: "Nothing moves until you confirm." },
  mark: { verb: "Label and taint", busy: "Saving…", safe: "Nothing is written until you confirm." },
};

/** These are about where things run, so their diffs are folded away. */
const BRIEF = ["rebalance", "cordon", "drain", "uncordon", "failover", "mark"];

export interface ConfirmationProps {
  request: ChangeRequest & { action: keyof typeof WORDS };
  /** What to call the objects, given their number once that is known. */
  subject: (count: number | undefined) => string;
  /** Why a preview must not be confirmed, if it must not. */
  veto?: (preview: Preview) => string | undefined;
  /** The way on, once it is done. */
  next?: ReactNode;
  /** For an action whose outcome the page behind shows. */
  onDone?: () => void;
  /** Before and after the preview. */
  lead?: ReactNode;
  aside?: ReactNode;
  onClose: () => void;
}

/** Shows what an action would do, and where, before it offers to do it. All its objects get one preview. */
export function Confirmation(props: ConfirmationProps): ReactNode {
  const { request, subject, veto, next, onDone, lead, aside, onClose } = props;
  const { action } = request;
  const isOne = request.objects?.length === 1;
  const it = isOne ? "it" : "them";
  const flow = useChangeFlow(onDone);
  const { preview, failure, committed } = flow;
  const { verb, busy, safe } = WORDS[action];
  const start = (): void => flow.start(request);
  const onOpen = useEffectEvent(start);
  useEffect(() => onOpen(), []);
  // Only a preview is asked for again by itself, never a commit.
  const isCutOff = !preview && failure?.code === "Unavailable";
  const isWaiting = useIsOffline() && isCutOff;
  useEffect(() => (isCutOff ? onReconnect(() => onOpen()) : undefined), [isCutOff]);

  const isIdle = action === "rebalance" && preview?.impact.reach.touched === 0;
  const vetoed = preview && veto?.(preview);
  const isDone = !isOne && preview && !writesAnything(preview);
  const usual = isDone ? "They are all like that already." : safe;
  const note = preview?.forbidden ?? (isIdle ? "No replica would move." : usual);
  const footer = committed ? (
    <ActionBar>{next}</ActionBar>
  ) : (
    <ActionBar note={flow.committing ? busy : note}>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant={action === "delete" ? "danger" : "primary"}
        disabled={!canCommit(preview) || isIdle || Boolean(vetoed) || flow.committing}
        onClick={flow.commit}
      >
        {preview ? commitLabel(action, preview) : verb}
      </Button>
    </ActionBar>
  );

  return (
    <Panel title={`${verb} ${subject(preview?.hub.total)}`} onClose={onClose} footer={footer}>
      {lead}
      {vetoed && !committed && <Notice tone="bad" title={vetoed} />}
      {isWaiting && <Offline what="the preview" />}
      {failure && !isWaiting && (
        <Failure
          title={`Cannot ${verb.toLowerCase().replace(/( back| over)?$/, ` ${it}$&`)}`}
          failure={failure}
          retry={start}
        />
      )}
      {preview?.blockers.map(({ message }) => (
        <Notice key={message} tone="bad" title={message} />
      ))}
      {committed && <Outcome action={action} committed={committed} />}
      {!committed && action === "pause" && (
        <Notice tone="info" title={`Berth will write nothing to members for ${it}`}>
          Changes and removals wait until {isOne ? "it is" : "they are"} resumed, and drift is not
          repaired. What runs keeps running, and its health and drift are still reported.
        </Notice>
      )}
      {!committed && preview && action === "pause" && !isOne && (
        <>
          <Replaced when={flow.replaced} />
          <HubChanges hub={preview.hub} />
        </>
      )}
      {!committed && preview && action !== "pause" && (
        <PreviewView
          preview={preview}
          replaced={flow.replaced}
          brief={BRIEF.includes(action)}
          aside={aside}
        />
      )}
      {!preview && !failure && <PageSkeleton />}
    </Panel>
  );
}
