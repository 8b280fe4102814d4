import { watchTheme } from "@/components/shell/theme";
import { monaco } from "./monaco";
import { applyTheme } from "./monaco-theme";

export type Editor = monaco.editor.IStandaloneCodeEditor;
export type EditorOptions = monaco.editor.IStandaloneEditorConstructionOptions;

const OPTIONS: EditorOptions = {
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: "'JetBrains Mono', ui-monospace, monospace",
  fontSize: 13,
  lineHeight: 20,
  lineNumbersMinChars: 4,
  padding: { top: 12, bottom: 12 },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  scrollBeyondLastLine: false,
  renderFinalNewline: "on",
  wordWrap: "on",
  wrappingIndent: "indent",
  scrollbar: {
    useShadows: false,
    verticalScrollbarSize: 10,
    horizontalScrollbarSize: 10,
    alwaysConsumeMouseWheel: false,
  },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  occurrencesHighlight: "off",
  wordBasedSuggestions: "off",
  quickSuggestions: { other: true, strings: true, comments: false },
  // The page takes dropped files, and opens each beside the text instead of into it.
  dropIntoEditor: { enabled: false },
};

const NOTHING_TO_DISMISS =
  "!suggestWidgetVisible && !findWidgetVisible && !inSnippetMode && !editorHasMultipleSelections";

/** An editor in the console's type and colours, which follows the theme until it is disposed of. */
export function mountEditor(container: HTMLElement, options: EditorOptions): Editor {
  applyTheme();
  const editor = monaco.editor.create(container, { ...OPTIONS, ...options });
  editor.onDidDispose(watchTheme(applyTheme));
  // Monaco measures characters at once, when the font may still be on its way.
  void document.fonts
    .load(`13px ${OPTIONS.fontFamily}`)
    .then(monaco.editor.remeasureFonts, () => {});
  return editor;
}

export interface EditorKeys {
  onPreview(): void;
  /** The user asks for the focus back: Tab indents here, so Escape is the way out. */
  onLeave(): void;
}

export function bindKeys(editor: Editor, keys: EditorKeys): monaco.IDisposable[] {
  const { KeyCode, KeyMod } = monaco;
  return [
    editor.addAction({
      id: "berth.preview",
      label: "Preview",
      keybindings: [KeyMod.CtrlCmd | KeyCode.Enter],
      run: keys.onPreview,
    }),
    editor.addAction({
      id: "berth.leave",
      label: "Leave the editor",
      keybindings: [KeyCode.Escape],
      keybindingContext: NOTHING_TO_DISMISS,
      run: keys.onLeave,
    }),
  ];
}
