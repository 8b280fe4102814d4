import clsx from "clsx";
import { UnfoldVertical } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { type DiffBlock, diffBlocks, type DiffLine } from "@/lib/client/diff-rows";
import { counted } from "@/lib/model/wording";
import { CopyButton } from "./copy";
import { CODE, hanging, LINE_NUMBER, LINE_TEXT, Lines, REVEAL, YamlLine } from "./yaml";

interface DiffProps {
  before?: string;
  after?: string;
  /** What each side is, such as "Delivered now" and "After this change". */
  sides: [string, string];
}

export function Diff({ before, after, sides }: DiffProps): ReactNode {
  const blocks = useMemo(() => diffBlocks(before, after), [before, after]);
  const [whole, setWhole] = useState(false);
  return (
    <div>
      <div className="flex min-h-8 flex-wrap items-center gap-x-4 border-b py-1 pr-1 pl-3 text-xs text-muted">
        <Side mark="−" label={sides[0]} text={before} />
        <Side mark="+" label={sides[1]} text={after} />
        <span className="ml-auto flex items-center gap-2">
          {blocks.some((block) => block.folded) && (
            <button
              type="button"
              className="h-6 hover:text-accent"
              onClick={() => setWhole(!whole)}
            >
              {whole ? "Show changes only" : "Show whole object"}
            </button>
          )}
          <CopyButton text={after ?? before ?? ""} what="the object" />
        </span>
      </div>
      <div key={String(whole)} className={CODE}>
        {blocks.map((block, index) => (
          <Block key={index} lines={block.lines} folded={block.folded && !whole} />
        ))}
      </div>
    </div>
  );
}

function Side(props: { mark: "+" | "−"; label: string; text?: string }): ReactNode {
  return (
    <span>
      <span className={clsx("mr-1 font-mono", LOOKS[props.mark].sign)}>{props.mark}</span>
      {props.label}
      {props.text === undefined && ": nothing"}
    </span>
  );
}

function Block({ lines, folded }: DiffBlock): ReactNode {
  const [opened, setOpened] = useState(false);
  if (folded && !opened) {
    return (
      <button type="button" className={REVEAL} onClick={() => setOpened(true)}>
        <UnfoldVertical className="size-3.5" />
        {counted(lines.length, "unchanged line")}
      </button>
    );
  }
  return <Lines lines={lines}>{(line, index) => <Line key={index} {...line} />}</Lines>;
}

const LOOKS = {
  "+": { tag: "ins", row: "bg-ok-soft", sign: "text-ok", word: "bg-ok-mark" },
  "−": { tag: "del", row: "bg-bad-soft", sign: "text-bad", word: "bg-bad-mark" },
  " ": { tag: "span", row: "", sign: "", word: "" },
} as const;

function Line({ mark, text, before, after, words }: DiffLine): ReactNode {
  const { tag: Text, row, sign, word } = LOOKS[mark];
  return (
    <div className={clsx("flex", row)}>
      <span aria-hidden className={LINE_NUMBER}>
        {after ?? before}
      </span>
      <span className={clsx("w-4 shrink-0 select-none", sign)}>{mark}</span>
      <Text style={hanging(text)} className={clsx(LINE_TEXT, "no-underline")}>
        {words?.map((part, index) => (
          <span key={index} className={clsx(part.changed && word)}>
            {part.text}
          </span>
        )) ?? <YamlLine text={text} />}
      </Text>
    </div>
  );
}
