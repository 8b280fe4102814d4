import clsx from "clsx";
import type { ReactNode, Ref } from "react";
import { Outcome } from "@/components/impact/outcome";
import { commitLabel, PreviewView } from "@/components/impact/preview-view";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Kbd, useModifierKey } from "@/components/ui/kbd";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Scroller, Section } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import type { ChangeFlow } from "@/lib/client/change-flow";
import { writesAnything } from "@/lib/contract/changes";
import type { InputIssue, Position } from "@/lib/model/source";
import { counted } from "@/lib/model/wording";
import { ChangedSince } from "./changed-since";
import { setStored } from "./draft";
import { IssueList } from "./issue-list";
import type { Overtaken } from "./overtaken";
import { TemplateList } from "./template-menu";

interface PreviewPaneProps {
  flow: ChangeFlow;
  /** How many files have any text. */
  files: number;
  /** The text is no longer what `flow` is about. */
  outdated: boolean;
  overtaken: Overtaken[];
  previewButton: Ref<HTMLButtonElement>;
  onPreview: () => void;
  onReveal: (position: Position) => void;
}

export function issuesOf({
  failure,
  preview,
}: Pick<ChangeFlow, "failure" | "preview">): InputIssue[] {
  return failure?.issues ?? preview?.blockers ?? [];
}

export function PreviewPane(props: PreviewPaneProps): ReactNode {
  const { flow, files, outdated } = props;
  // Each new answer starts at its top, where what matters most is said.
  const answer = [flow.preview?.id, flow.failure?.code, Boolean(flow.committed)].join();
  return (
    <section
      aria-label="Preview"
      className="flex min-h-0 min-w-0 flex-col max-lg:border-t lg:border-l"
    >
      {outdated && files > 0 && !flow.committed && (
        <Notice banner tone="warn" title="The text has changed since this preview" />
      )}
      <Scroller
        key={answer}
        className={clsx("gutter py-5", outdated && !flow.committed && "grayscale")}
      >
        <Content {...props} />
      </Scroller>
      <Actions {...props} />
    </section>
  );
}

function Content({ flow, files, outdated, overtaken, onReveal }: PreviewPaneProps): ReactNode {
  const modifier = useModifierKey();
  const { preview, failure, committed } = flow;
  const issues = issuesOf(flow);
  if (files === 0) {
    return (
      <Section title="Start from a template" hint="Or paste your own objects.">
        <TemplateList />
      </Section>
    );
  }
  if (flow.previewing) return <PageSkeleton />;
  if (!flow.request || (committed && outdated)) {
    return (
      <Empty title="See what it does first" action={<Kbd>{modifier} Enter</Kbd>}>
        A preview shows what is deleted, which clusters get how many replicas, and the exact objects
        for each. It writes nothing.
      </Empty>
    );
  }
  if (committed) return <Outcome action="apply" committed={committed} />;
  return (
    <>
      {issues.length > 0 ? (
        <Notice
          tone="bad"
          title={`${counted(issues.length, "error")} to fix. Nothing was written.`}
        >
          <IssueList label="Errors" issues={issues} onReveal={onReveal} />
        </Notice>
      ) : (
        failure && <Failure title={preview ? "Cannot apply" : "Cannot preview"} failure={failure} />
      )}
      {overtaken.map(({ name, origin, stored, now }) => (
        <ChangedSince
          key={name}
          what={`The object in ${name}`}
          base={stored}
          now={now}
          onAccept={() => setStored(origin, now)}
        />
      ))}
      {preview && <PreviewView preview={preview} replaced={flow.replaced} />}
    </>
  );
}

/** Why the text cannot be applied now, if it cannot. */
function obstacle({ flow, files, outdated, overtaken }: PreviewPaneProps): string | undefined {
  if (files === 0) return "There is nothing to preview yet.";
  if (flow.previewing) return "Planning…";
  if (flow.committing) return "Applying…";
  if (outdated) return "Preview the new text to apply it.";
  if (flow.committed) return "This text has been applied.";
  if (issuesOf(flow).length > 0) return "Fix the errors to apply.";
  if (overtaken.length > 0) return "Decide about the other edit first.";
  if (!flow.preview)
    return files > 1 ? `Preview all ${files} files to apply them.` : "Preview to apply.";
  return writesAnything(flow.preview) ? flow.preview.forbidden : "The hub already has all of this.";
}

function Actions(props: PreviewPaneProps): ReactNode {
  const { flow, files, outdated, previewButton, onPreview } = props;
  const blocked = obstacle(props);
  const current = outdated || flow.committed ? undefined : flow.preview;
  return (
    <ActionBar
      note={blocked ?? (files > 1 ? `Applies all ${files} files.` : "Nothing is written yet.")}
    >
      <Button
        ref={previewButton}
        variant={current || (flow.committed && !outdated) ? "plain" : "primary"}
        onClick={onPreview}
        // It stays focusable, because Escape leaves the editor for it.
        aria-disabled={files === 0}
      >
        Preview
      </Button>
      <Button
        variant={current ? "primary" : "plain"}
        disabled={blocked !== undefined}
        onClick={flow.commit}
      >
        {current ? commitLabel("apply", current) : "Apply"}
      </Button>
    </ActionBar>
  );
}
