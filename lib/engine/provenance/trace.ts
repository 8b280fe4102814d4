import { isRecord } from "@/lib/model/object";
import type { OverrideRevision } from "@/lib/model/resources";
import { inOrderOfApplication } from "../overrides/release";

/** What set a value. `entry` is the place of the patch in the override's list. */
export type Source =
  | { type: "Feed" }
  | { type: "Placement" }
  | { type: "Override"; revision: OverrideRevision; entry: number; entryName?: string };

export interface Earlier {
  source: Source;
  value: unknown;
}

/** A field that is gone. `source` took it out. */
export interface Removal {
  key: string;
  source: Source;
  /** The last value first. */
  replaced: Earlier[];
}

/** A JSON value in which every part knows where it came from. */
export interface Trace {
  source: Source;
  /** What stood here before, the last first. */
  replaced: Earlier[];
  /** For a scalar. */
  value?: unknown;
  children?: Map<string, Trace> | Trace[];
  removed: Removal[];
  /** For a string that a Field patch has read as a document. The last to write it back is its source. */
  inner?: Trace;
}

export function valueOf({ children, value }: Trace): unknown {
  if (!children) return value;
  return Array.isArray(children)
    ? children.map(valueOf)
    : Object.fromEntries([...children].map(([key, child]) => [key, valueOf(child)]));
}

export function entriesOf({ children }: Trace): [string, Trace][] {
  return [...(children?.entries() ?? [])].map(([key, child]) => [String(key), child]);
}

export function childOf({ children }: Trace, key: string): Trace | undefined {
  return Array.isArray(children) ? children[Number(key)] : children?.get(key);
}

export function traceAt(trace: Trace | undefined, path: readonly string[]): Trace | undefined {
  return path.reduce((at, key) => at && childOf(at, key), trace);
}

/** A value's whole past, itself first. Of a container, each source is named with the parts that it set. */
export function pastOf(trace: Trace): Earlier[] {
  const sources = [...new Set(leavesOf(trace).map(({ source }) => source))].sort(lastFirst);
  return [
    ...sources.map((source) => ({ source, value: shareOf(trace, source) })),
    ...trace.replaced,
  ];
}

function leavesOf(trace: Trace): Trace[] {
  const parts = entriesOf(trace);
  return parts.length > 0 ? parts.flatMap(([, part]) => leavesOf(part)) : [trace];
}

function shareOf(trace: Trace, source: Source): unknown {
  if (!trace.children) return trace.value;
  const parts = entriesOf(trace)
    .filter(([, part]) => leavesOf(part).some((leaf) => leaf.source === source))
    .map(([key, part]) => [key, shareOf(part, source)]);
  return Array.isArray(trace.children) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
}

const TURNS = ["Feed", "Override", "Placement"];

function lastFirst(a: Source, b: Source): number {
  if (a.type !== "Override" || b.type !== "Override")
    return TURNS.indexOf(b.type) - TURNS.indexOf(a.type);
  return inOrderOfApplication(b.revision, a.revision) || b.entry - a.entry;
}

/** Everything in `value` comes from one source. Part by part, it replaces what `old` held. */
export function stamp(value: unknown, source: Source, old?: Trace): Trace {
  const isContainer = Array.isArray(value) || isRecord(value);
  const alike =
    old?.children && isContainer && Array.isArray(old.children) === Array.isArray(value)
      ? old
      : undefined;
  const replaced = old && !alike ? pastOf(old) : [];
  if (!isContainer) return { source, replaced, removed: [], value };

  const parts = Object.entries(value).map(([key, part]): [string, Trace] => [
    key,
    stamp(part, source, alike && childOf(alike, key)),
  ]);
  const dropped = alike ? entriesOf(alike).filter(([key]) => !Object.hasOwn(value, key)) : [];
  const removed = dropped.map(([key, child]) => ({ key, source, replaced: pastOf(child) }));
  return {
    source,
    replaced,
    removed,
    children: Array.isArray(value) ? parts.map(([, part]) => part) : new Map(parts),
  };
}

export function removeChild(parent: Trace, key: string, source: Source): void {
  const child = childOf(parent, key);
  if (!child) return;
  if (Array.isArray(parent.children)) parent.children.splice(Number(key), 1);
  else parent.children?.delete(key);
  parent.removed.push({ key, source, replaced: pastOf(child) });
  if (entriesOf(parent).length === 0) parent.source = source;
}

export function setChild(parent: Trace, key: string, value: unknown, source: Source): void {
  const child = stamp(value, source, childOf(parent, key));
  if (Array.isArray(parent.children)) return void (parent.children[Number(key)] = child);
  // Setting a field again undoes its removal, which becomes part of its past.
  const removal = parent.removed.find((each) => each.key === key);
  if (removal) child.replaced = [{ source: removal.source, value: undefined }, ...removal.replaced];
  parent.removed = parent.removed.filter((each) => each !== removal);
  parent.children?.set(key, child);
}

/** Every part, parents first. The parts of a document inside a string follow that string's path. */
export function* walk(trace: Trace, path: string[] = []): Generator<[string[], Trace]> {
  yield [path, trace];
  for (const [key, child] of entriesOf(trace.inner ?? trace)) yield* walk(child, [...path, key]);
}
