import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { lazyEditor } from "@/components/ui/lazy";
import { Loaded } from "@/components/ui/loaded";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { ArgumentsOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import {
  type BlameLine,
  blameLines,
  type ChangedField,
  changedFields,
  sourceName,
} from "@/lib/contract/blame";
import type { Blame, getBlame } from "@/lib/contract/provenance";
import type { BlameHandle } from "./blame-editor";
import { ChangedFields } from "./changed-fields";

const BlameEditor = lazyEditor(async () => (await import("./blame-editor")).BlameEditor);

interface BlameViewProps {
  of: ArgumentsOf<typeof getBlame>;
  /** Shown if the sources cannot be read: the object itself may still be known. */
  fallback: ReactNode;
}

/** A delivered object, with who set each line. */
export function BlameView({ of, fallback }: BlameViewProps): ReactNode {
  const query = useQuery(queries.blame(of));
  return (
    <>
      <Loaded query={query} what="who set each line" skeleton={<RowsSkeleton rows={12} />}>
        {(blame) => <Annotated blame={blame} />}
      </Loaded>
      {query.isError && !query.data && fallback}
    </>
  );
}

function Annotated({ blame }: { blame: Blame }): ReactNode {
  const lines = useMemo(() => blameLines(blame), [blame]);
  const fields = useMemo(() => changedFields(blame), [blame]);
  const [line, setLine] = useState(0);
  const editor = useRef<BlameHandle>(null);
  const current = fields.filter(({ first, last }) => first <= line && line <= last);
  return (
    <figure
      aria-label="Delivered object"
      className="grid grid-cols-1 frame lg:h-[max(24rem,100vh-22rem)] lg:grid-cols-[minmax(0,1fr)_23rem] lg:grid-rows-1"
    >
      <div className="relative max-lg:h-96 max-lg:border-b lg:border-r">
        <BlameEditor handle={editor} lines={lines} fields={fields} onLine={setLine} />
      </div>
      <div className="flex min-h-0 flex-col">
        <p
          role="status"
          className="shrink-0 truncate border-b bg-subtle px-3 py-2 text-xs text-muted"
        >
          {caption(line, lines[line - 1])}
          <span className="sr-only">{current.map(spoken).join("")}</span>
        </p>
        <ChangedFields
          feed={blame.feed}
          fields={fields}
          current={current}
          onReveal={(number) => editor.current?.reveal(number)}
        />
      </div>
    </figure>
  );
}

function caption(number: number, line: BlameLine | undefined): string {
  if (!line) return "Fields that differ from the feed";
  return `Line ${number}: ${line.source ? sourceName(line.source) : "several sources"}`;
}

function spoken({ path, value, replaced }: ChangedField): string {
  const past = replaced.map(
    (lost) => `. Was ${lost.value ?? "removed"}, by ${sourceName(lost.source)}`,
  );
  return (value === undefined ? `. ${path} is removed` : "") + past.join("");
}
