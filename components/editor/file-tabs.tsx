import clsx from "clsx";
import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { shortened } from "@/lib/client/wording";
import { DiscardDialog } from "./discard-dialog";
import { activate, type DraftFile, isEdited, keepFiles, openBlankFile, useDraft } from "./draft";

function close(file: DraftFile): void {
  keepFiles(({ id }) => id !== file.id);
}

export function FileTabs(): ReactNode {
  const { files, active } = useDraft();
  const [closing, setClosing] = useState<DraftFile>();
  return (
    <div
      role="group"
      aria-label="Files"
      className="flex shrink-0 flex-wrap items-center bg-subtle shadow-[inset_0_-1px_var(--color-line)]"
    >
      {files.map((file) => (
        <Tab
          key={file.id}
          file={file}
          active={file.id === active}
          onClose={() => (isEdited(file) ? setClosing(file) : close(file))}
        />
      ))}
      <IconButton icon={Plus} label="New file" className="ml-1" onClick={openBlankFile} />
      {closing && (
        <DiscardDialog
          title={`Close ${closing.name}?`}
          onDiscard={() => close(closing)}
          onClose={() => setClosing(undefined)}
        />
      )}
    </div>
  );
}

function Tab(props: { file: DraftFile; active: boolean; onClose: () => void }): ReactNode {
  const { file, active, onClose } = props;
  return (
    <div
      className={clsx("flex h-9 items-center border-r pr-1", active ? "bg-canvas" : "text-muted")}
    >
      <button
        type="button"
        aria-pressed={active}
        onClick={() => activate(file.id)}
        className="flex h-full items-center gap-2 pr-1 pl-4 font-mono text-xs -outline-offset-2"
      >
        {shortened(file.name, 36)}
        {isEdited(file) && (
          <span role="img" aria-label="edited" className="size-1.5 rounded-full bg-accent" />
        )}
      </button>
      <IconButton
        icon={X}
        label={`Close ${file.name}`}
        className="[&>svg]:size-3.5"
        onClick={onClose}
      />
    </div>
  );
}
