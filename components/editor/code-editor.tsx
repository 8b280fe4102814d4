import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
} from "react";
import type { InputIssue, Position } from "@/lib/model/source";
import { useDraft } from "./draft";
import { setSchema } from "./monaco";
import { MonacoSession, type SessionEvents } from "./monaco-session";

export interface EditorHandle {
  reveal(position: Position): void;
}

interface CodeEditorProps extends SessionEvents {
  handle: Ref<EditorHandle>;
  schema?: Record<string, unknown>;
  /** The server's, to be marked in the text. */
  issues: InputIssue[];
}

/** Brings Monaco with it, so it is only ever imported dynamically. */
export function CodeEditor({ handle, schema, issues, ...events }: CodeEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const session = useRef<MonacoSession>(null);
  const { files, active } = useDraft();
  const onPreview = useEffectEvent(events.onPreview);
  const onLeave = useEffectEvent(events.onLeave);
  const onFindings = useEffectEvent(events.onFindings);

  useEffect(() => {
    if (!container.current) return;
    const started = new MonacoSession(container.current, { onPreview, onLeave, onFindings });
    session.current = started;
    return () => started.dispose();
  }, []);
  useEffect(() => session.current?.show(files, active), [files, active]);
  useEffect(() => session.current?.mark(issues), [issues]);
  useEffect(() => schema && setSchema(schema), [schema]);
  useImperativeHandle(handle, () => ({ reveal: (position) => session.current?.reveal(position) }));

  return <div ref={container} className="absolute inset-0" />;
}
