import type { LucideIcon } from "lucide-react";
import type { Health } from "@/lib/contract/common";
import { wordsIn } from "@/lib/model/filter";

/** A row of the palette: a place to go, or something to do. */
export interface Target {
  label: string;
  icon: LucideIcon;
  /** After the label, in small print. */
  detail?: string;
  health?: Health;
  /** More words by which it is found. */
  aliases?: string;
  /** It writes without asking, so Enter must not land on it by chance. */
  onlyInFull?: boolean;
  href?: string;
  run?: () => void;
  /** It works while the palette is open, which then says this, or why it failed. */
  outcome?: { done: string; task: () => Promise<void> };
}

export interface TargetGroup {
  heading: string;
  targets: Target[];
}

/** Those that have all the words, each at the start of one of their own. */
export function narrowed({ heading, targets }: TargetGroup, q: string): TargetGroup {
  const fits = ({ label, aliases = "", onlyInFull }: Target): boolean => {
    if (onlyInFull) return label.toLowerCase() === q.toLowerCase();
    const words = wordsIn(`${label} ${aliases}`);
    return wordsIn(q).every((word) => words.some((own) => own.startsWith(word)));
  };
  return { heading, targets: targets.filter(fits) };
}
