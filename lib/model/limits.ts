const MIB = 1024 * 1024;

/** What Berth reads at most. docs/files.md states these. */
export const LIMITS = {
  inputBytes: 32 * MIB,
  documents: 50_000,
  /** Each costs memory, however short it is. */
  lines: 4_000_000,
  objectBytes: MIB,
  depth: 100,
  /** What aliases may add to one request, in all. */
  aliasBytes: 8 * MIB,
  /** Keys and values in one document. A parser needs hundreds of bytes for each. */
  documentValues: 1_000_000,
} as const;

/** What a user is told on passing each limit. */
export const PAST_LIMIT: Record<keyof typeof LIMITS, string> = {
  inputBytes: "The input is larger than the limit of 32 MiB.",
  documents: "The input has more than the limit of 50,000 documents.",
  lines: "The input has more than the limit of 4,000,000 lines.",
  objectBytes: "The object is larger than the limit of 1 MiB.",
  depth: "The nesting is deeper than the limit of 100 levels.",
  aliasBytes: "YAML aliases expand to more than the limit of 8 MiB.",
  documentValues:
    "The document has more than the limit of 1,000,000 keys and values. " +
    "An object may take 1 MiB; split a long List into documents.",
};

export function utf8Length(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** Kubernetes allows 256 KiB for all the keys and values of one object. */
export function fitAsAnnotations(annotations: Record<string, unknown>): boolean {
  return utf8Length(Object.entries(annotations).flat().join("")) <= 256 * 1024;
}
