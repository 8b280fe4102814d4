import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
} from "react";
import { monaco } from "@/components/editor/monaco";
import { type Editor, type EditorOptions, mountEditor } from "@/components/editor/monaco-mount";
import { shortened } from "@/lib/client/wording";
import type { BlameLine, ChangedField } from "@/lib/contract/blame";
import type { Source } from "@/lib/contract/provenance";

export interface BlameHandle {
  reveal(line: number): void;
}

interface BlameEditorProps {
  handle: Ref<BlameHandle>;
  lines: BlameLine[];
  fields: ChangedField[];
  /** The pointer or the cursor has come to this line. */
  onLine(line: number): void;
}

const OPTIONS: EditorOptions = {
  language: "yaml",
  ariaLabel: "Delivered object, with the source of each line",
  readOnly: true,
  domReadOnly: true,
  tabFocusMode: true,
  fontSize: 12,
  wordWrap: "off",
  folding: false,
  renderLineHighlightOnlyWhenFocus: true,
  contextmenu: false,
  guides: { indentation: false },
  lineNumbersMinChars: 3,
};

const LOOKS = {
  Feed: { label: "text-muted!", line: undefined },
  Placement: { label: "text-busy!", line: "bg-busy-soft" },
  Override: { label: "text-accent!", line: "bg-accent-soft" },
};

/** Brings Monaco with it, so it is only ever imported dynamically. */
export function BlameEditor({ handle, lines, fields, ...events }: BlameEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(null);
  const onLine = useEffectEvent(events.onLine);

  useEffect(() => {
    if (!container.current) return;
    const mounted = mountEditor(container.current, OPTIONS);
    mounted.onMouseMove(({ target }) => target.position && onLine(target.position.lineNumber));
    // New text moves the cursor too, which is none of the user's doing.
    mounted.onDidChangeCursorPosition(
      ({ position }) => mounted.hasTextFocus() && onLine(position.lineNumber),
    );
    mounted.onDidFocusEditorText(() => onLine(mounted.getPosition()?.lineNumber ?? 1));
    editor.current = mounted;
    return () => mounted.dispose();
  }, []);

  useEffect(() => {
    const shown = editor.current;
    if (!shown) return;
    const text = lines.map((line) => line.text).join("\n");
    const isFirst = shown.getValue() === "";
    if (shown.getValue() !== text) shown.setValue(text);
    const marks = shown.createDecorationsCollection([...labels(lines), ...removals(fields)]);
    const override = fields.find(({ source }) => source?.type === "Override");
    if (isFirst && override)
      shown.revealLineInCenterIfOutsideViewport(override.first, monaco.editor.ScrollType.Immediate);
    return () => marks.clear();
  }, [lines, fields]);

  useImperativeHandle(handle, () => ({
    reveal(lineNumber) {
      editor.current?.setPosition({ lineNumber, column: 1 });
      editor.current?.revealLineInCenterIfOutsideViewport(lineNumber);
      editor.current?.focus();
    },
  }));

  return <div ref={container} className="absolute inset-0" />;
}

function labelOf(source: Source | undefined): string {
  if (source?.type !== "Override") return source?.type.toLowerCase() ?? "";
  return `${shortened(source.override.name, 20)} #${source.sequence}`;
}

/** Injected text is no part of the model, so copying takes the YAML alone. */
function labels(lines: BlameLine[]): monaco.editor.IModelDeltaDecoration[] {
  const width = lines.reduce((most, { source }) => Math.max(most, labelOf(source).length), 0);
  return lines.map(({ source }, index) => {
    const { label, line } = LOOKS[source?.type ?? "Feed"];
    const margin = `${label} mr-3 inline-block border-r border-line`;
    const before = injected(`${labelOf(source).padEnd(width)} `, margin);
    return {
      range: new monaco.Range(index + 1, 1, index + 1, 1),
      options: { before, className: line, isWholeLine: true, showIfCollapsed: true },
    };
  });
}

function removals(fields: ChangedField[]): monaco.editor.IModelDeltaDecoration[] {
  return fields
    .filter(({ value }) => value === undefined)
    .map(({ path, first }) => ({
      range: new monaco.Range(first, 1, first, Number.MAX_SAFE_INTEGER),
      options: {
        after: injected(`  − ${path.slice(path.lastIndexOf("/") + 1)} removed`, "text-bad!"),
      },
    }));
}

function injected(content: string, inlineClassName: string): monaco.editor.InjectedTextOptions {
  const cursorStops = monaco.editor.InjectedTextCursorStops.None;
  return { content, inlineClassName, inlineClassNameAffectsLetterSpacing: true, cursorStops };
}
