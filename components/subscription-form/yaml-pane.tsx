import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { setSchema } from "@/components/editor/monaco";
import {
  bindKeys,
  type Editor,
  type EditorKeys,
  mountEditor,
} from "@/components/editor/monaco-mount";
import { queries } from "@/lib/client/queries";

interface YamlPaneProps extends EditorKeys {
  text: string;
  onChange(text: string): void;
}

/** Brings Monaco with it, so it is only ever imported dynamically. */
export function YamlPane({ text, ...events }: YamlPaneProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(null);
  const schema = useQuery(queries.editorSchema).data;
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
      ariaLabel: "The Subscription as YAML. Press Escape to leave it.",
    });
    editor.current = mounted;
    // A flush is the form's own edit, coming in.
    mounted.onDidChangeModelContent(({ isFlush }) => isFlush || onChange(mounted.getValue()));
    const keys = bindKeys(mounted, { onPreview, onLeave });
    return () => [...keys, mounted].forEach((part) => part.dispose());
  }, []);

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
