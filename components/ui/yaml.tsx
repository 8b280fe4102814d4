import { type CSSProperties, type ReactNode, useState } from "react";
import { linesOf } from "@/lib/client/wording";
import { counted } from "@/lib/model/wording";
import { CopyButton } from "./copy";

export const CODE = "font-mono text-xs leading-5";
export const LINE_NUMBER = "w-10 shrink-0 pr-3 text-right text-muted select-none";
export const LINE_TEXT = "min-w-0 flex-1 pr-3 whitespace-pre-wrap wrap-anywhere";
export const REVEAL =
  "flex w-full items-center gap-2 bg-subtle px-3 py-1 font-sans text-muted -outline-offset-2 hover:text-accent";

const KEY = /^(\s*(?:- )*)([\w./-]+|"[^"]*"):(?=\s|$)/;
const MOST_HANG = 16;
const FIRST_LINES = 400;

/** A line that wraps continues to the right of its indentation, so the structure stays readable. */
export function hanging(text: string): CSSProperties {
  const columns = Math.min(text.length - text.trimStart().length + 2, MOST_HANG);
  return { paddingLeft: `${columns}ch`, textIndent: `-${columns}ch` };
}

/** Colours a line's key. That is enough to read by, and needs no editor. */
export function YamlLine({ text }: { text: string }): ReactNode {
  const match = KEY.exec(text);
  if (!match) return text || " ";
  return (
    <>
      {match[1]}
      <span className="text-code-key">{match[2]}</span>
      {text.slice(match[0].length - 1)}
    </>
  );
}

/** Renders the rest of a very long text, such as a CRD, only when asked. */
export function Lines<T>(props: {
  lines: T[];
  children: (line: T, index: number) => ReactNode;
}): ReactNode {
  const [whole, setWhole] = useState(false);
  const shown = whole ? props.lines : props.lines.slice(0, FIRST_LINES);
  const rest = props.lines.length - shown.length;
  return (
    <>
      {shown.map(props.children)}
      {rest > 0 && (
        <button type="button" className={REVEAL} onClick={() => setWhole(true)}>
          Show {counted(rest, "more line")}
        </button>
      )}
    </>
  );
}

export function Yaml({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <figure aria-label={label} className={`relative frame bg-subtle py-2 ${CODE}`}>
      <div className="absolute top-2.5 right-1.5">
        <CopyButton text={text} what="the YAML" />
      </div>
      <Lines lines={linesOf(text)}>
        {(line, index) => (
          <div key={index} className="flex">
            <span aria-hidden className={LINE_NUMBER}>
              {index + 1}
            </span>
            <span style={hanging(line)} className={LINE_TEXT}>
              <YamlLine text={line} />
            </span>
          </div>
        )}
      </Lines>
    </figure>
  );
}
