"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { DraftsKept } from "@/components/shell/kept-drafts";
import { lazyEditor } from "@/components/ui/lazy";
import { Failure } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { failureOf } from "@/lib/client/call";
import { useChangeFlow } from "@/lib/client/change-flow";
import { queries } from "@/lib/client/queries";
import type { InputIssue, Position, SourceFile } from "@/lib/model/source";
import type { EditorHandle } from "./code-editor";
import { isEdited, markApplied, useDraft } from "./draft";
import { FileTabs } from "./file-tabs";
import { IssueList } from "./issue-list";
import { DropZone, OpenButton, useLocalFiles } from "./local-files";
import { Opening } from "./opening";
import { useOvertaken } from "./overtaken";
import { issuesOf, PreviewPane } from "./preview-pane";
import { TemplateMenu } from "./template-menu";

const CodeEditor = lazyEditor(async () => (await import("./code-editor")).CodeEditor);

/** The draft's files as the server gets them. */
function sources(files: SourceFile[]): SourceFile[] {
  return files.filter(({ text }) => text.trim() !== "").map(({ name, text }) => ({ name, text }));
}

function areSame(a: SourceFile[], b: SourceFile[]): boolean {
  const matches = (file: SourceFile, at: number): boolean =>
    file.name === b[at]?.name && file.text === b[at].text;
  return a.length === b.length && a.every(matches);
}

export function EditorPage(): ReactNode {
  const files = sources(useDraft((draft) => draft.files));
  const flow = useChangeFlow((request) => markApplied(request.files ?? []));
  const overtaken = useOvertaken(flow);
  const hasDraft = useDraft((draft) => draft.files.some(isEdited));
  const schema = useQuery(queries.editorSchema);
  const local = useLocalFiles();
  const [findings, setFindings] = useState<InputIssue[]>([]);
  const editor = useRef<EditorHandle>(null);
  const previewButton = useRef<HTMLButtonElement>(null);

  const outdated = flow.request !== undefined && !areSame(flow.request.files ?? [], files);
  const { failure, preview } = flow;
  const issues = useMemo(
    () => (outdated ? [] : issuesOf({ failure, preview })),
    [outdated, failure, preview],
  );
  const reveal = (position: Position): void => editor.current?.reveal(position);

  function startPreview(): void {
    // From the store: a shortcut can follow the last keystroke before React has rendered it.
    const latest = sources(useDraft.getState().files);
    if (latest.length > 0 && !flow.committing) flow.start({ action: "apply", files: latest });
  }

  const actions = (
    <>
      {hasDraft && <DraftsKept />}
      <TemplateMenu />
      <OpenButton onFiles={local.mutate} />
    </>
  );
  return (
    <Page title="Editor" actions={actions} flush>
      <Opening />
      {local.error && <Failure banner title="Not opened" failure={failureOf(local.error)} />}
      {schema.error && (
        <Failure
          banner
          title="Completion and checks while typing are off"
          failure={failureOf(schema.error)}
          retry={() => void schema.refetch()}
        />
      )}
      <DropZone
        onFiles={local.mutate}
        className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[2fr_3fr] lg:grid-cols-[5fr_6fr] lg:grid-rows-1"
      >
        <section aria-label="Source" className="flex min-h-0 min-w-0 flex-col">
          <FileTabs />
          <div className="relative min-h-0 flex-1">
            <CodeEditor
              handle={editor}
              schema={schema.data}
              issues={issues}
              onPreview={startPreview}
              onLeave={() => previewButton.current?.focus()}
              onFindings={setFindings}
            />
          </div>
          <IssueList
            label="Found while typing"
            issues={issues.length > 0 ? [] : findings}
            onReveal={reveal}
            className="max-h-28 shrink-0 overflow-y-auto border-t bg-warn-soft px-4 py-1"
          />
        </section>
        <PreviewPane
          flow={flow}
          files={files.length}
          outdated={outdated}
          overtaken={overtaken}
          previewButton={previewButton}
          onPreview={startPreview}
          onReveal={reveal}
        />
      </DropZone>
    </Page>
  );
}
