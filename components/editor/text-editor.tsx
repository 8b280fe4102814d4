import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { queries } from "@/lib/client/queries";
import { setSchema } from "./monaco";
import { bindKeys, type Editor, type EditorKeys, mountEditor } from "./monaco-mount";

interface TextEditorProps extends EditorKeys {
  label: string;
  /** The schema is for what users store. A delivered chart, with its values, is not that. */
  isStorable: boolean;
  text: string;
  onChange(text: string): void;
}

/** Brings Monaco with it, so it is only ever imported dynamically. */
export function TextEditor({ label, isStorable, text, ...events }: TextEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(null);
  const schema = useQuery({ ...queries.editorSchema, enabled: isStorable }).data;
  const latest = useEffectEvent(() => text);
  const onChange = useEffectEvent(events.onChange);
  const onPreview = useEffectEvent(events.onPreview);
  const onLeave = useEffectEvent(events.onLeave);

  useEffect(() => {
    if (!container.current) return;
    const mounted = mountEditor(container.current, {
      value: latest(),
      language: "yaml",
      tabSize: 2,
      ariaLabel: `${label}. Press Escape to leave it.`,
      renderValidationDecorations: isStorable ? "on" : "off",
    });
    editor.current = mounted;
    // A flush is a change of `text`, coming in.
    mounted.onDidChangeModelContent(({ isFlush }) => isFlush || onChange(mounted.getValue()));
    const keys = bindKeys(mounted, { onPreview, onLeave });
    return () => [...keys, mounted].forEach((part) => part.dispose());
  }, [label, isStorable]);

  useEffect(() => {
    const shown = editor.current;
    if (!shown || shown.getValue() === text) return;
    const view = shown.saveViewState();
    shown.setValue(text);
    shown.restoreViewState(view);
  }, [text]);
  useEffect(() => schema && setSchema(schema), [schema]);

  return <div ref={container} className="absolute inset-0" />;
}
