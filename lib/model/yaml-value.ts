import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { formatPath, quote } from "./field-path";
import { LIMITS, PAST_LIMIT } from "./limits";
import { isRecord } from "./object";
import type { Path } from "./source";
import { HUGE_INTEGER, resolvePlain } from "./yaml-scalar";
import { UNKNOWN_TAG, YamlMistake } from "./yaml-syntax";

/** Shared by all documents of a request, so that many small bombs add up. */
export interface AliasBudget {
  bytes: number;
}

const TAG_PREFIX = "tag:yaml.org,2002:";
const TAG_TYPES = new Map([
  ["int", "number"],
  ["float", "number"],
  ["bool", "boolean"],
  ["null", "object"],
]);

/** Turns a syntax tree into plain JSON, as kubectl would. Aliases become copies. */
export function toValue(tree: ParsedNode | null, budget: AliasBudget): unknown {
  return new Conversion(budget).value(tree);
}

/** The name under which a key appears in the JSON: `on` is "true", and `0x10` is "16". */
export function keyName(key: Scalar.Parsed): string {
  const value = key.type === "PLAIN" && !key.tag ? resolvePlain(key.source) : key.source;
  return typeof value === "symbol" ? key.source : String(value);
}

class Conversion {
  private readonly anchors = new Map<string, unknown>();
  private readonly path: (string | number)[] = [];

  constructor(private readonly budget: AliasBudget) {}

  value(node: ParsedNode | null): unknown {
    if (!node) return null;
    if (isAlias(node)) {
      if (this.anchors.has(node.source)) {
        return this.copy(this.anchors.get(node.source), this.path.length, node);
      }
      fail(node, "No anchor is set for this alias. Put text that starts with * in quotes.");
    }
    const value = isScalar(node) ? scalarValue(node, this.path) : this.collection(node);
    if (node.anchor) this.anchors.set(node.anchor, value);
    return value;
  }

  private collection(node: ParsedNode): unknown {
    if (this.path.length >= LIMITS.depth) fail(node, PAST_LIMIT.depth);
    if (node.tag && node.tag !== TAG_PREFIX + (isSeq(node) ? "seq" : "map"))
      fail(node, UNKNOWN_TAG);
    if (isSeq(node)) return node.items.map((item, index) => this.child(index, item as ParsedNode));
    return this.mapping(node as YAMLMap.Parsed);
  }

  private child(step: string | number, node: ParsedNode): unknown {
    this.path.push(step);
    const value = this.value(node);
    this.path.pop();
    return value;
  }

  /** Built from entries, so that `__proto__` is a key like any other. */
  private mapping(node: YAMLMap.Parsed): Record<string, unknown> {
    const entries = new Map<string, unknown>();
    const written = new Set<string>();
    for (const { key, value } of node.items) {
      const name = this.key(key, node);
      // Likely the rest of a value that a comma has cut off, so it must not be quoted as a key.
      if (!value) fail(key, 'This entry has no ": ". Inside { }, quote text that has a comma.');
      if (isScalar(key) && key.type === "PLAIN" && name === "<<") {
        for (const entry of this.merged(value)) entries.set(...entry);
        continue;
      }
      if (written.has(name)) fail(key, `The key ${quote(name)} appears twice. Is a --- missing?`);
      written.add(name);
      entries.set(name, this.child(name, value));
    }
    return Object.fromEntries(entries);
  }

  private key(key: ParsedNode | null, parent: ParsedNode): string {
    if (isMap(key) || isSeq(key)) {
      fail(key, "A key must be text. If {{ }} is a template, render it first or put it in quotes.");
    }
    const value = this.value(key);
    if (!key || typeof value === "object")
      fail(key ?? parent, "A key must be text, and not empty.");
    if (isScalar(key) && key.type === "PLAIN" && /^[\s\u200b]/.test(key.source)) {
      fail(key, "This line is indented with a no-break or invisible space. Use plain spaces.");
    }
    return String(value);
  }

  /** Of several mappings, the first wins, so it comes last. */
  private merged(node: ParsedNode): [string, unknown][] {
    const sources = [this.value(node)].flat().reverse();
    if (!sources.every(isRecord)) fail(node, "<< merges a mapping, or a list of mappings.");
    return sources.flatMap((source) => Object.entries(source));
  }

  /** Charges while it copies, so a bomb is refused before it has grown. */
  private copy(value: unknown, depth: number, alias: ParsedNode): unknown {
    this.budget.bytes -= typeof value === "string" ? value.length + 4 : 4;
    if (this.budget.bytes < 0) fail(alias, PAST_LIMIT.aliasBytes);
    if (typeof value !== "object" || value === null) return value;
    if (depth >= LIMITS.depth) fail(alias, PAST_LIMIT.depth);
    const copy = (part: unknown): unknown => this.copy(part, depth + 1, alias);
    if (Array.isArray(value)) return value.map(copy);
    return Object.fromEntries(Object.entries(value).map(([key, at]) => [copy(key), copy(at)]));
  }
}

function scalarValue(node: Scalar.Parsed, path: Path): unknown {
  const tag = node.tag?.replace(TAG_PREFIX, "");
  if (tag === "str" || (!tag && node.type !== "PLAIN")) return node.source;
  if (tag && !TAG_TYPES.has(tag)) fail(node, UNKNOWN_TAG);

  const value = resolvePlain(node.source);
  const subject = (): string => formatPath(path) || "The value";
  if (value === HUGE_INTEGER) {
    fail(node, `${subject()} is an integer beyond 2^53, and would be rounded. Put it in quotes.`);
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    fail(node, `${subject()} is a number that JSON cannot hold. Put it in quotes.`);
  }
  if (tag && TAG_TYPES.get(tag) !== typeof value) fail(node, `${subject()} is not a ${tag}.`);
  return value;
}

function fail(node: ParsedNode, message: string): never {
  throw new YamlMistake(message, node.range[0]);
}
