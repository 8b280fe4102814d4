import clsx from "clsx";
import type { ReactNode } from "react";

/** A wrapping line of labelled values. */
export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-x-10 gap-y-3">{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 space-y-1">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}

const TONES = {
  plain: "bg-hover text-muted",
  ok: "bg-ok-soft text-ok",
  busy: "bg-busy-soft text-busy",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
};
export type Tone = keyof typeof TONES;

export function Tag(props: { tone?: Tone; className?: string; children: ReactNode }): ReactNode {
  const style = "inline-flex items-center gap-1 rounded-sm px-1.5 py-0.5 text-xs";
  return (
    <span className={clsx(style, TONES[props.tone ?? "plain"], props.className)}>
      {props.children}
    </span>
  );
}
