import { isSecret } from "@/lib/model/feed";
import { MASK, MASK_CHANGED } from "@/lib/model/mask";
import { type AnyObject, dig, isRecord } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";

/** So many characters in a row count as a quotation. */
const FRAGMENT = 6;

export function leavesOf(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

/** What a chart has put into Secrets, such as a password that it made up. */
export function secretDataIn(objects: AnyObject[]): string[] {
  return objects
    .filter(isSecret)
    .flatMap(({ data, stringData }) => [
      ...leavesOf(fieldsOf(data)).map((each) => Buffer.from(each, "base64").toString()),
      ...leavesOf(fieldsOf(stringData)),
    ]);
}

function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Inside a longer text, a value's base64 depends on where it starts.
  const starts = bytes.length >= FRAGMENT ? [0, 1, 2] : [0];
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    ...starts.map((start) => bytes.subarray(start).toString("base64")),
  ].map(lowered);
}

/** Keeps each character in its place, which `toLowerCase` does not. */
function lowered(text: string): string {
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

/** Takes secret data out of what Helm, a chart or a cluster says. */
export class Redactor {
  private readonly wholes: string[];
  private readonly fragments: Set<string>;

  /** A template may cut `values` up or change their case, so any fragment of one is hidden. Of `others`, only the whole. */
  constructor(
    private readonly values: string[],
    private readonly others: string[] = [],
  ) {
    const forms = values.flatMap(formsOf);
    const longOthers = others.filter(({ length }) => length >= FRAGMENT).flatMap(formsOf);
    this.wholes = [...new Set([...forms, ...longOthers])].filter((form) => form.trim() !== "");
    this.fragments = new Set(
      forms.flatMap((form) =>
        Array.from({ length: form.length - FRAGMENT + 1 }, (_, at) =>
          form.slice(at, at + FRAGMENT),
        ),
      ),
    );
  }

  /** Two passes would not do: the first could cut up what the second looks for. */
  alsoHiding(others: string[]): Redactor {
    return new Redactor(this.values, [...this.others, ...others]);
  }

  text(text: string): string {
    const lower = lowered(text);
    const hidden = this.wholesIn(lower);
    for (let at = 0; at + FRAGMENT <= text.length; at++)
      if (this.fragments.has(lower.slice(at, at + FRAGMENT))) hidden.fill(1, at, at + FRAGMENT);
    return masked(text, hidden);
  }

  /** A name may well share a few letters with a value. */
  name(name: string): string {
    return masked(name, this.wholesIn(lowered(name)));
  }

  private wholesIn(text: string): Uint8Array {
    const hidden = new Uint8Array(text.length);
    for (const whole of this.wholes) {
      for (let at = text.indexOf(whole); at >= 0; at = text.indexOf(whole, at + 1)) {
        const end = at + whole.length;
        // A value as short as "a" is hidden only where it stands alone, or no word would be left.
        const isInWord = /[a-z\d]/.test(`${text[at - 1] ?? ""}${text[end] ?? ""}`);
        if (whole.length >= 4 || !isInWord) hidden.fill(1, at, end);
      }
    }
    return hidden;
  }
}

function masked(text: string, hidden: Uint8Array): string {
  const parts = text.split("").map((character, at) => {
    if (!hidden[at]) return character;
    return hidden[at - 1] ? "" : MASK;
  });
  return parts.join("");
}

/** Secret values with a mask for each text and number, so that whatever is rendered from them can be shown. */
export function standIns(values: unknown, before?: unknown): unknown {
  if (Array.isArray(values))
    return values.map((each, at) => standIns(each, Array.isArray(before) ? before[at] : undefined));
  if (isRecord(values))
    return Object.fromEntries(
      Object.entries(values).map(([key, each]) => [key, standIns(each, dig(before, key))]),
    );
  if (typeof values === "boolean" || values === null || values === "") return values;
  return before === undefined || before === values ? MASK : MASK_CHANGED;
}
