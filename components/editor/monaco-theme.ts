import { isDark } from "@/components/shell/theme";
import { monaco } from "./monaco";

/** Monaco's colours, by the console's tokens. */
const COLORS = {
  "editor.background": "canvas",
  "editor.foreground": "ink",
  "editor.lineHighlightBackground": "subtle",
  "editor.lineHighlightBorder": "subtle",
  "editor.placeholder.foreground": "muted",
  "editorCursor.foreground": "accent",
  "editorLineNumber.foreground": "muted",
  "editorLineNumber.activeForeground": "ink",
  "editorIndentGuide.background1": "line",
  "editorIndentGuide.activeBackground1": "edge",
  "editorBracketHighlight.foreground1": "muted",
  "editorBracketHighlight.foreground2": "muted",
  "editorBracketHighlight.foreground3": "muted",
  "editorError.foreground": "bad",
  "editorWarning.foreground": "warn",
  "editorWidget.background": "raised",
  "editorWidget.border": "edge",
  "editorHoverWidget.background": "raised",
  "editorHoverWidget.border": "edge",
  "editorSuggestWidget.selectedBackground": "accent-soft",
  "editorSuggestWidget.selectedForeground": "ink",
  "editorSuggestWidget.selectedIconForeground": "ink",
  "editorSuggestWidget.highlightForeground": "accent",
  "editorSuggestWidget.focusHighlightForeground": "accent",
  "scrollbarSlider.background": "edge",
  "textLink.foreground": "accent",
  focusBorder: "accent",
};

const SYNTAX = {
  "": "ink",
  type: "code-key",
  "string.yaml": "ink",
  string: "ink",
  number: "warn",
  keyword: "warn",
  comment: "muted",
  operators: "muted",
};

/** A token holds both themes' values, so only an element that uses it can say which applies. */
function hexOf(token: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--color-${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  const digits = channels.slice(0, 3).map((value) => Number(value).toString(16).padStart(2, "0"));
  return `#${digits.join("")}`;
}

export function applyTheme(): void {
  monaco.editor.defineTheme("berth", {
    base: isDark() ? "vs-dark" : "vs",
    inherit: true,
    colors: Object.fromEntries(Object.entries(COLORS).map(([id, token]) => [id, hexOf(token)])),
    rules: Object.entries(SYNTAX).map(([token, color]) => ({ token, foreground: hexOf(color) })),
  });
  monaco.editor.setTheme("berth");
}
