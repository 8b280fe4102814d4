import { distance } from "fastest-levenshtein";
import type { Path } from "./source";

/** Something wrong with one field of an object. */
export interface FieldIssue {
  path: Path;
  message: string;
}

const LONGEST_QUOTE = 80;

/** A key or a name, fit for a message. Never pass a value: it could be a Secret's. */
export function quote(name: string): string {
  return JSON.stringify(name.length > LONGEST_QUOTE ? `${name.slice(0, LONGEST_QUOTE)}…` : name);
}

/** Such as `spec.feeds[0].name` or `metadata.labels["berth.dev/prune"]`. */
export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[\w-]{1,80}$/.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/** An issue whose message starts with the field's path. */
export function fieldIssue(path: Path, complaint: string): FieldIssue {
  return { path, message: `${formatPath(path)} ${complaint}` };
}

/** The name that was probably meant, if one is close enough to be a slip. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  if (name.length > LONGEST_QUOTE) return undefined;
  const ranked = known
    .map((candidate) => ({ candidate, by: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.by - b.by);
  const best = ranked[0];
  return best && best.by <= Math.max(2, name.length / 3) ? best.candidate : undefined;
}

export function unknownField(parent: Path, key: string, known: readonly string[]): FieldIssue {
  const near = nearest(key, known);
  const hint = near ? ` Did you mean ${quote(near)}?` : "";
  const where = parent.length > 0 ? ` in ${formatPath(parent)}` : "";
  return { path: [...parent, key], message: `Unknown field ${quote(key)}${where}.${hint}` };
}

/** Says what a value is without showing it. */
export function typeOf(value: unknown): string {
  if (value === null || value === undefined) return "empty";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "a mapping";
  return typeof value === "string" ? "text" : `a ${typeof value}`;
}

export function mustBeText(path: Path, value: unknown): FieldIssue {
  const fix = typeof value === "object" && value !== null ? "" : " Put it in quotes.";
  return fieldIssue(path, `must be text, but is ${typeOf(value)}.${fix}`);
}
