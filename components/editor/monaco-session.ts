import type { InputIssue, Position } from "@/lib/model/source";
import { activate, type DraftFile, setText } from "./draft";
import { monaco } from "./monaco";
import { bindKeys, type EditorKeys, type EditorOptions, mountEditor } from "./monaco-mount";

export interface SessionEvents extends EditorKeys {
  /** What the schema finds wrong, as the user types. */
  onFindings(findings: InputIssue[]): void;
}

interface OpenFile {
  id: number;
  name: string;
  model: monaco.editor.ITextModel;
  view?: monaco.editor.ICodeEditorViewState | null;
}

const OPTIONS: EditorOptions = {
  model: null,
  ariaLabel: "YAML editor. Press Escape to leave it.",
  placeholder: "Paste or type YAML, or drop files here",
};

const SERVER = "berth";

/** One Monaco editor, with a model for each file, so that each keeps its own undo history. */
export class MonacoSession {
  private readonly editor: monaco.editor.IStandaloneCodeEditor;
  private readonly files = new Map<number, OpenFile>();
  private readonly disposables: monaco.IDisposable[];

  constructor(container: HTMLElement, events: SessionEvents) {
    this.editor = mountEditor(container, OPTIONS);
    this.disposables = [
      monaco.editor.onDidChangeMarkers(() => events.onFindings(this.findings())),
      ...bindKeys(this.editor, events),
    ];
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
