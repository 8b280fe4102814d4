import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { messageOf } from "@/lib/model/errors";
import { LIMITS, PAST_LIMIT } from "@/lib/model/limits";
import { openFile } from "./draft";

async function readText(file: File): Promise<string> {
  if (file.size > LIMITS.inputBytes) {
    throw new Error(`${file.name}: ${PAST_LIMIT.inputBytes}`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch (cause) {
    throw new Error(`${file.name} is not a file of UTF-8 text.`, { cause });
  }
}

/** Opens every file that can be read, and fails with the reasons for the others. */
export function useLocalFiles(): UseMutationResult<void, Error, File[]> {
  return useMutation({
    mutationFn: async (files) => {
      const refusals: string[] = [];
      for (const file of files) {
        await readText(file).then(
          (text) => openFile({ name: file.name, text }),
          (error) => refusals.push(messageOf(error)),
        );
      }
      if (refusals.length > 0) throw new Error(refusals.join("\n"));
    },
  });
}

export function OpenButton({ onFiles }: { onFiles: (files: File[]) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()}>
        <FolderOpen /> Open files
      </Button>
      <input
        ref={input}
        hidden
        multiple
        type="file"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Or choosing the same file again would not count as a change.
          target.value = "";
        }}
      />
    </>
  );
}

export function DropZone(props: {
  onFiles: (files: File[]) => void;
  className: string;
  children: ReactNode;
}): ReactNode {
  const [hovering, setHovering] = useState(false);

  /** Text that is dragged within the editor is left to the editor. */
  function claim(event: DragEvent): boolean {
    if (!event.dataTransfer.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  return (
    <div
      className={`relative ${props.className}`}
      onDragOverCapture={(event) => setHovering(claim(event))}
      onDragLeave={() => setHovering(false)}
      onDropCapture={(event) => {
        setHovering(false);
        if (claim(event)) props.onFiles([...event.dataTransfer.files]);
      }}
    >
      {props.children}
      {hovering && (
        <p className="pointer-events-none absolute inset-2 z-20 grid place-content-center rounded-lg border-2 border-dashed border-accent bg-accent-soft/90 text-base font-strong text-accent">
          Drop to open. Your text stays as it is.
        </p>
      )}
    </div>
  );
}
