import { isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, Scalar } from "yaml";
import { childOf, type Earlier, entriesOf, type Removal, type Source, type Trace } from "./trace";

/** Lines of an object's YAML that one field takes up. A line that only opens a container has its own. */
export interface LineSpan {
  path: string[];
  /** From 1. */
  first: number;
  last: number;
  /** Absent for a container whose parts come from several sources. */
  source?: Source;
  replaced: Earlier[];
  /** Fields that were taken out of this one. */
  removed: Removal[];
}

/** Lays a trace over the text of the same object. Where spans overlap, the later is the more exact. */
export function spansOf(
  yaml: string,
  trace: Trace,
  path: string[] = [],
  linesBefore = 0,
): LineSpan[] {
  const counter = new LineCounter();
  const root = parseDocument(yaml, { schema: "failsafe", lineCounter: counter }).contents;
  const lineAt = (offset = 0): number => linesBefore + counter.linePos(offset).line;

  const visit = (node: Node | null, at: Trace, here: string[], start: number): LineSpan[] => {
    const first = lineAt(start);
    const parts = partsOf(node).flatMap(([key, part, partStart]) => {
      const child = childOf(at, key);
      return child ? visit(part, child, [...here, key], partStart) : [];
    });
    const last = parts.length > 0 ? first : lineAt(Math.max(start, (node?.range?.[1] ?? 0) - 1));
    const isBlock = at.inner && isScalar(node) && node.type === Scalar.BLOCK_LITERAL;
    const span = {
      path: here,
      first,
      last,
      source: soleSource(at),
      replaced: at.replaced,
      removed: [...at.removed, ...(at.inner?.removed ?? [])],
    };
    return [
      span,
      ...parts,
      ...(isBlock && at.inner
        ? spansOf(String(node.value), at.inner, here, lineAt(node.range?.[0])).slice(1)
        : []),
    ];
  };
  return visit(root, trace, path, 0);
}

function partsOf(node: Node | null): [key: string, node: Node | null, start: number][] {
  if (isSeq<Node>(node))
    return node.items.map((item, index) => [`${index}`, item, item.range?.[0] ?? 0]);
  return isMap<Scalar, Node>(node)
    ? node.items.map(({ key, value }) => [String(key.value), value, key.range?.[0] ?? 0])
    : [];
}

/** A string that a Field patch wrote back is that patch's, since it has set the layout too. */
function soleSource(trace: Trace): Source | undefined {
  const sources = entriesOf(trace).map(([, child]) => soleSource(child));
  if (sources.length === 0) return trace.source;
  return sources.every((source) => source === sources[0]) ? sources[0] : undefined;
}
