// Reads a blame's spans as lines and as fields, for the console and the command line alike.
import { describe } from "@/lib/model/feed";
import { splitPointer } from "@/lib/model/json-pointer";
import type { Blame, BlameSpan, Earlier, Source } from "./provenance";

export interface BlameLine {
  text: string;
  /** Absent on a line that only opens a field whose parts have several sources. */
  source?: Source;
}

/** A field that is not as the feed has it. */
export interface ChangedField {
  path: string;
  /** Its lines, from 1. For a removed field, the line that opens what held it. */
  first: number;
  last: number;
  /** Absent if it was removed. */
  value?: string;
  source?: Source;
  replaced: Earlier[];
}

export function sourceName(source: Source): string {
  if (source.type !== "Override") return source.type;
  return `${describe(source.override)}, revision ${source.sequence}`;
}

export function blameLines({ yaml, spans }: Blame): BlameLine[] {
  const texts = yaml.replace(/\n$/, "").split("\n");
  const lines = texts.map((text): BlameLine => ({ text, source: { type: "Feed" } }));
  for (const { first, last, source } of spans) {
    for (const line of lines.slice(first - 1, last)) {
      // A list item shares its line with its first field, which may well be the feed's.
      if (source || line.text.endsWith(":")) line.source = source;
    }
  }
  return lines;
}

/** In the order of the text. What one patch added as a whole is one field. */
export function changedFields({ yaml, spans }: Blame): ChangedField[] {
  const texts = yaml.split("\n");
  const fields: ChangedField[] = [];
  let whole: ChangedField | undefined;
  for (const span of spans) {
    const { path, first, source, replaced } = span;
    const isNew = source !== undefined && source.type !== "Feed" && !isPartOf(whole, span);
    const parts =
      isNew || replaced.length > 0 ? spans.filter((part) => isInside(part.path, path)) : [];
    // A container has the source of its parts, but if one of them replaced a value, it was there before.
    if (replaced.length > 0 || (isNew && parts.every((part) => part.replaced.length === 0))) {
      const last = parts.reduce((most, part) => Math.max(most, part.last), span.last);
      const value = valueIn(texts.slice(first - 1, last), path);
      const field = { path, first, last, value, source, replaced };
      fields.push(field);
      if (!isPartOf(whole, span)) whole = field;
    }
    fields.push(...span.removed.map((removal) => ({ ...removal, first, last: first })));
  }
  return fields;
}

function isInside(path: string, outer: string): boolean {
  return path.startsWith(`${outer}/`);
}

function isPartOf(whole: ChangedField | undefined, { path, source }: BlameSpan): boolean {
  if (!whole?.source || !source) return false;
  return isInside(path, whole.path) && sourceName(whole.source) === sourceName(source);
}

/** A field's lines without its key or its dash, and without their indentation. */
function valueIn([head = "", ...rest]: string[], path: string): string {
  const key = splitPointer(path).at(-1) ?? "";
  const lead = /^\s*(?:- )*/.exec(head)?.[0] ?? "";
  const opener = [key, `"${key}"`, `'${key}'`].find((form) =>
    head.startsWith(`${form}:`, lead.length),
  );
  const start = head.slice(lead.length + (opener ? opener.length + 1 : 0)).trim();
  const depth = opener ? (rest[0]?.search(/\S/) ?? 0) : lead.length;
  const below = rest.map((line) => line.slice(Math.max(0, Math.min(depth, line.search(/\S/)))));
  return [...(start ? [start] : []), ...below].join("\n");
}
