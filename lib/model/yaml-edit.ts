import { type Document, isCollection, isMap, isNode, isScalar, parseDocument, visit } from "yaml";
import { isRecord } from "./object";
import type { Path } from "./source";
import { toYaml } from "./yaml-write";

/** A value for a place. Undefined removes what is there, and the index after a list's last appends. */
export type YamlEdit = [path: Path, value: unknown];

/** Every scalar stays text, so each is written back as it was typed. */
function parse(text: string): Document {
  return parseDocument(text, { schema: "failsafe" });
}

/** An edit of such a text could change other places too. */
export function hasAliases(text: string): boolean {
  let found = false;
  visit(parse(text), { Alias: () => ((found = true), visit.BREAK) });
  return found;
}

/** Changes some values of one document, which must be readable. Comments, order and all other values stay. */
export function editYaml(text: string, edits: YamlEdit[]): string {
  const document = parse(text);
  for (const [path, value] of edits) put(document, path, value);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function put(document: Document, path: Path, value: unknown): void {
  const old = document.getIn(path, true);
  if (value === undefined) return void (old !== undefined && document.deleteIn(path));
  if (isMap(old) && isRecord(value)) {
    const keys = old.items.map(({ key }) => String(isScalar(key) ? key.value : key));
    for (const key of new Set([...Object.keys(value), ...keys]))
      put(document, [...path, key], Object.hasOwn(value, key) ? value[key] : undefined);
    return;
  }
  if (isNode(old) && isSame(old.toJSON(), value)) return;

  const [above, step] = [path.slice(0, -1), path.at(-1) as string | number];
  const parent = document.getIn(above, true);
  if (!isCollection(parent))
    return put(document, above, typeof step === "number" ? [value] : { [step]: value });
  // `{}` and `[]` are only how an empty one is spelt.
  if (parent.items.length === 0) parent.flow = false;
  const node = nodeOf(value);
  if (isNode(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
  parent.set(old === undefined && isMap(parent) ? nodeOf(step) : step, node);
}

/** Only for lists and mappings, whose inner comments a new node would lose. */
function isSame(written: unknown, value: unknown): boolean {
  return typeof value === "object" && toYaml(written) === toYaml(value);
}

function nodeOf(value: unknown): object {
  return parse(toYaml(value)).contents as object;
}
