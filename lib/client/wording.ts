import type { Some } from "@/lib/contract/common";
import type { Taint } from "@/lib/model/kinds/fields";

/** `a, b and 4 more`. */
export function listed({ items, total }: Some<string>, limit = 3): string {
  const shown = items.slice(0, limit);
  const rest = total - shown.length;
  return rest > 0 ? `${shown.join(", ")} and ${decimal(rest)} more` : shown.join(", ");
}

/** As kubectl writes it: `key=value:NoSchedule`. */
export function taintText({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ""}:${effect}`;
}

const SPANS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

/** As kubectl words it: `40s`, `3m`, `2d`. A clock that runs behind gives `0s`. */
export function age(time: string, now: number): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(time)) / 1000));
  const [unit, length] = SPANS.find(([, span]) => seconds >= span) ?? ["s", 1];
  return `${Math.floor(seconds / length)}${unit}`;
}

export function decimal(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: value < 1 ? 2 : 1 });
}

/** Both ends of a name tell it from its neighbours, so the middle goes. */
export function shortened(text: string, limit = 44): string {
  if (text.length <= limit) return text;
  const half = Math.floor((limit - 1) / 2);
  return `${text.slice(0, half)}…${text.slice(-half)}`;
}

/** `registry.example/team/web:1.2` as `web:1.2`. */
export function shortImage(image: string): string {
  return shortened(image.slice(image.lastIndexOf("/") + 1), 28);
}

/** An image's tag, or the start of its digest if it has only that. */
export function versionOf(image: string): string {
  const [name = "", digest] = image.slice(image.lastIndexOf("/") + 1).split("@");
  return name.split(":")[1] ?? digest?.slice(0, 14) ?? "latest";
}

export function linesOf(text: string | undefined): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}
