import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { bindKeys, type EditorKeys, mountEditor } from "@/components/editor/monaco-mount";

interface ExampleEditorProps extends EditorKeys {
  /** Read once: from then on, the text is the user's. */
  initial: string;
  onChange(text: string): void;
}

/** Brings Monaco with it, so it is only ever imported dynamically. */
export function ExampleEditor({ initial, ...events }: ExampleEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const value = useRef(initial);
  const onChange = useEffectEvent(events.onChange);
  const onPreview = useEffectEvent(events.onPreview);
  const onLeave = useEffectEvent(events.onLeave);

  useEffect(() => {
    if (!container.current) return;
    const editor = mountEditor(container.current, {
      value: value.current,
      language: "yaml",
      tabSize: 2,
      ariaLabel: "The object as it should be. Press Escape to leave it.",
      // The schema is for what users store. A delivered chart, with its values, is not that.
      renderValidationDecorations: "off",
    });
    editor.onDidChangeModelContent(() => onChange(editor.getValue()));
    const keys = bindKeys(editor, { onPreview, onLeave });
    return () => [...keys, editor].forEach((part) => part.dispose());
  }, []);

  return <div ref={container} className="absolute inset-0" />;
}
