import { watchTheme } from "@/components/shell/theme";
import type { InputIssue, Position } from "@/lib/model/source";
import { activate, type DraftFile, setText } from "./draft";
import { monaco } from "./monaco";
import { applyTheme } from "./monaco-theme";

export interface SessionEvents {
  onPreview(): void;
  /** The user asks for the focus back: Tab indents here, so Escape is the way out. */
  onLeave(): void;
  /** What the schema finds wrong, as the user types. */
  onFindings(findings: InputIssue[]): void;
}

interface OpenFile {
  id: number;
  name: string;
  model: monaco.editor.ITextModel;
  view?: monaco.editor.ICodeEditorViewState | null;
}

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  ariaLabel: "YAML editor. Press Escape to leave it.",
  placeholder: "Paste or type YAML, or drop files here",
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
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
  scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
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
const SERVER = "berth";

/** One Monaco editor, with a model for each file, so that each keeps its own undo history. */
export class MonacoSession {
  private readonly editor: monaco.editor.IStandaloneCodeEditor;
  private readonly files = new Map<number, OpenFile>();
  private readonly disposables: monaco.IDisposable[];

  constructor(container: HTMLElement, events: SessionEvents) {
    const { KeyCode, KeyMod } = monaco;
    applyTheme();
    this.editor = monaco.editor.create(container, OPTIONS);
    this.disposables = [
      { dispose: watchTheme(applyTheme) },
      monaco.editor.onDidChangeMarkers(() => events.onFindings(this.findings())),
      this.editor.addAction({
        id: "berth.preview",
        label: "Preview",
        keybindings: [KeyMod.CtrlCmd | KeyCode.Enter],
        run: events.onPreview,
      }),
      this.editor.addAction({
        id: "berth.leave",
        label: "Leave the editor",
        keybindings: [KeyCode.Escape],
        keybindingContext: NOTHING_TO_DISMISS,
        run: events.onLeave,
      }),
    ];
    // Monaco measures characters at once, when the font may still be on its way.
    void document.fonts
      .load(`13px ${OPTIONS.fontFamily}`)
      .then(monaco.editor.remeasureFonts, () => {});
  }

  /** Text flows only from the models to the draft. A file that is opened anew has a new id. */
  show(files: DraftFile[], active: number): void {
    for (const file of files) if (!this.files.has(file.id)) this.open(file);
    this.switchTo(this.files.get(active));
    for (const { id, model } of this.files.values()) {
      if (files.some((file) => file.id === id)) continue;
      this.files.delete(id);
      model.dispose();
    }
  }

  mark(issues: InputIssue[]): void {
    for (const { name, model } of this.files.values()) {
      const own = issues.filter(({ file }) => file === name);
      monaco.editor.setModelMarkers(
        model,
        SERVER,
        own.map((issue) => markerOf(issue, model)),
      );
    }
  }

  reveal({ file: name, line, column }: Position): void {
    const file = [...this.files.values()].find((open) => open.name === name);
    if (!file) return;
    activate(file.id);
    this.switchTo(file);
    this.editor.setPosition({ lineNumber: line, column });
    this.editor.revealLineInCenterIfOutsideViewport(line);
    this.editor.focus();
  }

  dispose(): void {
    for (const disposable of this.disposables) disposable.dispose();
    this.editor.dispose();
    for (const { model } of this.files.values()) model.dispose();
  }

  private open({ id, name, text }: DraftFile): void {
    const model = monaco.editor.createModel(text, "yaml", monaco.Uri.file(`/${id}.yaml`));
    model.updateOptions({ tabSize: 2, insertSpaces: true });
    model.onDidChangeContent(() => setText(id, model.getValue()));
    this.files.set(id, { id, name, model });
  }

  private switchTo(next: OpenFile | undefined): void {
    const shown = [...this.files.values()].find(({ model }) => model === this.editor.getModel());
    if (!next || next === shown) return;
    if (shown) shown.view = this.editor.saveViewState();
    this.editor.setModel(next.model);
    this.editor.restoreViewState(next.view ?? null);
  }

  private findings(): InputIssue[] {
    return [...this.files.values()].flatMap(({ name, model }) =>
      monaco.editor.getModelMarkers({ owner: "yaml", resource: model.uri }).map((marker) => ({
        file: name,
        line: marker.startLineNumber,
        column: marker.startColumn,
        message: marker.message,
      })),
    );
  }
}

/** The server knows where an issue starts. The mark runs to the end of that line. */
function markerOf(issue: InputIssue, model: monaco.editor.ITextModel): monaco.editor.IMarkerData {
  const { lineNumber, column } = model.validatePosition({
    lineNumber: issue.line,
    column: issue.column,
  });
  return {
    severity: monaco.MarkerSeverity.Error,
    message: issue.message,
    startLineNumber: lineNumber,
    startColumn: column,
    endLineNumber: lineNumber,
    endColumn: model.getLineMaxColumn(lineNumber),
  };
}
