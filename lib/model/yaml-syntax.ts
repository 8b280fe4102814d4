import { Composer, type CST, type ErrorCode, Lexer, type ParsedNode, Parser, Schema } from "yaml";
import { LIMITS, PAST_LIMIT } from "./limits";

/** A mistake at an offset into one document's text. The message quotes no value. */
export class YamlMistake extends Error {
  override readonly name = "YamlMistake";

  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export const UNKNOWN_TAG = "Unknown YAML tag. Put text that starts with ! in quotes.";
const UNEXPECTED =
  "Unexpected text. Check the indentation, and quote text with special characters.";

/** The library's own messages for these quote the input, or speak of its grammar. */
const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: "Broken anchor or alias. Put text that starts with & or * in quotes.",
  BAD_DQ_ESCAPE:
    "Unknown escape in double quotes. Write \\\\ for a backslash, or use single quotes.",
  BAD_SCALAR_START: "This text starts with a character that YAML reserves. Put it in quotes.",
  BLOCK_AS_IMPLICIT_KEY:
    'A key cannot start here. Check the indentation, or quote text that contains ": ".',
  MULTILINE_IMPLICIT_KEY:
    "A key must be on one line. Check for a missing colon or wrong indentation.",
  TAB_AS_INDENT: "YAML is indented with spaces, never with tabs.",
  TAG_RESOLVE_FAILED: UNKNOWN_TAG,
};

/** The library's messages for these are fixed text. */
const QUOTES_NOTHING: ErrorCode[] = [
  "BAD_INDENT",
  "BLOCK_IN_FLOW",
  "KEY_OVER_1024_CHARS",
  "MISSING_CHAR",
  "MULTIPLE_ANCHORS",
];

// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f]/;

// The library builds a text piece by piece, and V8 keeps the pieces, at 32 bytes each, until something
// reads the text whole. A List in JSON would take thirty times its size.
for (const tag of new Schema({ schema: "failsafe" }).tags) {
  if (tag.tag.endsWith(":str")) tag.resolve = (text: string): string => (void Number(text), text);
}

/** The syntax tree of one document. Every scalar in it is still text. */
export function parseTree(text: string): ParsedNode | null {
  const control = text.search(CONTROL_CHARACTER);
  if (control >= 0) {
    throw new YamlMistake("A control character is not allowed here. Is the file UTF-8?", control);
  }
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false });
  keepFirstError(composer);
  const [document, second] = composer.compose(boundedTokens(text), true, text.length);
  const error = document?.errors[0];
  if (error) {
    const own = QUOTES_NOTHING.includes(error.code) ? `${error.message}.` : UNEXPECTED;
    const [offset] = error.pos;
    throw new YamlMistake(pastingCause(text, offset) ?? CAUSES[error.code] ?? own, offset);
  }
  if (second) throw new YamlMistake("Start the next document with ---.", second.range[0]);
  return document?.contents ?? null;
}

/** The library has no option for this. It would keep an Error, with its stack, for each of a million stray commas. */
function keepFirstError(composer: Composer): void {
  type Report = (source: unknown, code: string, message: string, isWarning?: boolean) => void;
  const hooks = composer as unknown as { onError: Report };
  const report = hooks.onError;
  let isFirst = true;
  hooks.onError = (source, code, message, isWarning) => {
    if (isWarning || !isFirst) return;
    isFirst = false;
    report(source, code, message);
  };
}

/** What pasting from a web page or a chat leaves on a line, where the eye does not catch it. */
function pastingCause(text: string, offset: number): string | undefined {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1);
  if (line.includes("\u00a0")) return "This line has a no-break space. Use plain spaces.";
  return line.startsWith("```") ? "Remove the Markdown fences (```) around the YAML." : undefined;
}

/** Spares parsing what no comments, indentation or server fields could bring under one object's limit. */
export function isPlainlyTooLarge(text: string): boolean {
  const most = 3 * LIMITS.objectBytes;
  let length = text.length;
  if (length <= most) return false;
  for (const [blank] of text.matchAll(/^[ \t]+(#.*)?|^#.*/gm)) length -= blank.length;
  return length > most;
}

/** With its indentation and punctuation, a value takes about four. Blank lines and comments count too. */
const MOST_LEXEMES = 5 * LIMITS.documentValues;

/** Stops at a limit while parsing, before the tree has used up the stack or the memory. */
function* boundedTokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let [values, lexemes] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    if (isPlainlyTooLarge(lexeme)) throw new YamlMistake(PAST_LIMIT.objectBytes, parser.offset);
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    if ((startsValue(lexeme) && ++values > LIMITS.documentValues) || ++lexemes > MOST_LEXEMES) {
      throw new YamlMistake(PAST_LIMIT.documentValues, parser.offset);
    }
    // Besides collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.depth + 2) {
      throw new YamlMistake(PAST_LIMIT.depth, parser.offset);
    }
  }
  yield* parser.end();
}

/** The lexer announces unquoted text with U+001F. A dash counts, since an item may be empty. */
function startsValue(lexeme: string): boolean {
  return lexeme === "-" || "\x1f\"'[{*".includes(lexeme[0] ?? " ");
}
