import { isMap, isScalar, isSeq, type ParsedNode } from "yaml";
import { LIMITS, PAST_LIMIT } from "./limits";
import type { Path } from "./source";
import { isPlainlyTooLarge, parseTree, YamlMistake } from "./yaml-syntax";
import { type AliasBudget, keyName, toValue } from "./yaml-value";

export type { AliasBudget };

/** Both count from 1. */
export interface LineAndColumn {
  line: number;
  column: number;
}

/** Text that is not YAML, or not YAML that Kubernetes takes. It never quotes a value. */
export class YamlError extends Error {
  override readonly name = "YamlError";

  constructor(
    readonly reason: string,
    readonly at: LineAndColumn,
  ) {
    super(`line ${at.line}, column ${at.column}: ${reason}`);
  }
}

export function isYamlError(error: unknown): error is YamlError {
  return error instanceof Error && error.name === "YamlError";
}

/** One document of a file, not yet parsed. */
export class YamlDocument {
  private tree?: ParsedNode | null;

  constructor(
    private readonly text: string,
    readonly firstLine: number,
  ) {}

  read(budget: AliasBudget): unknown {
    try {
      const mayBeList = /\bitems["']?[ \t]*:/.test(this.text);
      if (!mayBeList && isPlainlyTooLarge(this.text))
        throw new YamlMistake(PAST_LIMIT.objectBytes, 0);
      return toValue(parseTree(this.text), budget);
    } catch (error) {
      if (!(error instanceof YamlMistake)) throw error;
      throw new YamlError(error.message, this.at(error.offset));
    }
  }

  /** Parses again on first use: few documents are ever asked, and a tree is many times their size. */
  locate(path: Path): LineAndColumn {
    let node = (this.tree ??= parseTree(this.text));
    let offset = node?.range[0] ?? 0;
    for (const step of path) {
      const found = childOf(node, step);
      if (!found) break;
      ({ node, offset } = found);
    }
    return this.at(offset);
  }

  private at(offset: number): LineAndColumn {
    const before = this.text.slice(0, offset);
    return {
      line: this.firstLine + countLines(before),
      column: before.length - before.lastIndexOf("\n"),
    };
  }
}

const DOCUMENT_START = /(?<=\n)(?=---(?:[ \t\n]|$))/;
/** As `jq` prints them: JSON objects one after another, each starting a line. */
const NEXT_JSON_OBJECT = /(?=\{)(?<=\}[ \t]*\n+)/;
/** A line with more than a marker, a directive or a comment. */
const CONTENT = /^(?!%)(?:(?:---|\.\.\.)[ \t]+|(?!(?:---|\.\.\.)(?:\s|$))[ \t]*)[^\s#]/m;
const NEXT_DIRECTIVES = /(?<=\n\.\.\.\n)%[^]*$/;

/** The documents that are not empty. Each is read alone, so one mistake does not hide the next. */
export function splitDocuments(text: string): YamlDocument[] {
  // Joining files leaves a byte order mark at the start of a later line.
  const plain = text.replace(/\r\n?/g, "\n").replace(/(?<=^|\n)\ufeff/g, "");
  const parts = plain
    .split(DOCUMENT_START)
    .flatMap((part) => (/^\s*\{/.test(part) ? part.split(NEXT_JSON_OBJECT) : part));
  const documents: YamlDocument[] = [];
  let line = 1;
  for (const part of parts) {
    if (CONTENT.test(part)) {
      documents.push(new YamlDocument(part.replace(NEXT_DIRECTIVES, ""), line));
    }
    line += countLines(part);
  }
  return documents;
}

export function newAliasBudget(): AliasBudget {
  return { bytes: LIMITS.aliasBytes };
}

/** Reads one YAML or JSON document, such as an override's value. Blank text gives null. */
export function parseValue(text: string): unknown {
  const [document, second] = splitDocuments(text);
  if (second) {
    throw new YamlError("Only one document is allowed here.", {
      line: second.firstLine,
      column: 1,
    });
  }
  return document ? document.read(newAliasBudget()) : null;
}

function childOf(
  node: ParsedNode | null,
  step: string | number,
): { node: ParsedNode | null; offset: number } | undefined {
  if (isSeq(node)) {
    const item = node.items[Number(step)] as ParsedNode | undefined;
    return item && { node: item, offset: item.range[0] };
  }
  if (!isMap(node)) return undefined;
  const pair = node.items.find(({ key }) => isScalar(key) && keyName(key) === String(step));
  return pair && { node: pair.value, offset: pair.key.range[0] };
}

export function countLines(text: string, ending = "\n"): number {
  let count = 0;
  for (let at = text.indexOf(ending); at >= 0; at = text.indexOf(ending, at + 1)) count++;
  return count;
}
