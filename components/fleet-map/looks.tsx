import clsx from "clsx";
import {
  Check,
  CircleDashed,
  Contrast,
  type LucideIcon,
  Minus,
  Pause,
  Wrench,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { LOAD_STEPS } from "@/lib/contract/fleet-map";

/** Each shade has a word, and an icon, a level or a number, so that colour is never alone. */
export interface Look {
  word: string;
  style: string;
  icon?: LucideIcon;
  /** How far it is filled, in percent. */
  level?: number;
  number?: number;
}

const BUSY = "bg-busy-soft text-busy ring-busy/60 [&_path]:fill-current";
const HELD = "bg-warn-mark text-on-mark ring-warn/50";

const LOOKS = new Map<string, Look>([
  ["Failed", { word: "Failed", icon: X, style: "bg-bad-solid text-on-solid ring-bad-solid" }],
  ["Unknown", { word: "Unknown", icon: CircleDashed, style: "bg-muted text-canvas ring-muted" }],
  ["Progressing", { word: "Progressing", icon: Contrast, style: BUSY }],
  ["Updating", { word: "Updating", icon: Contrast, style: BUSY }],
  ["Paused", { word: "Paused", icon: Pause, style: HELD }],
  ["Maintenance", { word: "Under maintenance", icon: Wrench, style: HELD }],
  ["Ready", { word: "Ready", icon: Check, style: "bg-ok/10 text-ok/80 ring-transparent" }],
  ["NotPlaced", { word: "Not placed", icon: Minus, style: "text-muted/70 ring-line" }],
  ...LOAD_STEPS.map((step, place): [string, Look] => [`Load${step}`, loadLook(step, place)]),
]);

function loadLook(step: number, place: number): Look {
  const upper = LOAD_STEPS[place - 1];
  // Amber as in the list of clusters. Red is kept for what has failed.
  const styles = [
    "text-warn-mark ring-warn/50",
    "text-accent/80 ring-accent/50",
    "text-accent/55 ring-accent/35",
  ];
  return {
    word: upper === undefined ? `${step}% or more` : step ? `${step}–${upper}%` : `Under ${upper}%`,
    level: upper === undefined ? 100 : (step + upper) / 2,
    style: styles[place] ?? "text-accent/35 ring-accent/25",
  };
}

export function lookOf(shade: string, latest?: number): Look {
  const number = Number(/^Revision(\d+)$/.exec(shade)?.[1]);
  if (!number) return LOOKS.get(shade) ?? { word: shade, style: "ring-line" };
  const behind = Math.max(0, (latest ?? number) - number);
  const styles = [
    "bg-accent-soft text-accent ring-accent/30",
    "bg-warn-soft text-warn ring-warn/60",
  ];
  const style = styles[behind] ?? HELD;
  return { word: `Revision ${number}`, number, style };
}

/** It takes its size from the variable `--tile`. */
export function Swatch({ look }: { look: Look }): ReactNode {
  const { icon: Icon, level, number, style } = look;
  return (
    <span
      aria-hidden
      // Drawn as a style, like an icon: the word beside it is what is read.
      data-number={number && (number < 100 ? number : `${number}`.slice(-2))}
      style={
        level
          ? { background: `linear-gradient(to top, currentColor ${level}%, transparent 0)` }
          : undefined
      }
      className={clsx(
        "pointer-events-none flex size-(--tile) shrink-0 items-center justify-center rounded-[22%] ring ring-inset",
        number &&
          "text-[length:calc(var(--tile)*0.56)] leading-none font-strong tabular-nums before:content-[attr(data-number)]",
        style,
      )}
    >
      {Icon && <Icon strokeWidth={2.75} className="size-[62%]" />}
    </span>
  );
}
