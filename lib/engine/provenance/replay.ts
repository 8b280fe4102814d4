import { isChart, withValues } from "@/lib/model/chart";
import type { HubState } from "@/lib/model/hub-state";
import { withoutServerFields } from "@/lib/model/input-strip";
import { type AnyObject, isRecord } from "@/lib/model/object";
import { patched } from "../overrides/apply";
import { readEmbedded, writeEmbedded } from "../overrides/embedded";
import { parsePointer } from "../overrides/json-patch";
import { patchesOf } from "../overrides/revisions";
import { type Step, stepOf } from "../overrides/step";
import type { Recipe } from "./recipe";
import {
  childOf,
  removeChild,
  setChild,
  type Source,
  stamp,
  type Trace,
  traceAt,
  valueOf,
} from "./trace";

/** Renders an object again, this time noting who sets each field. Only those who ask pay for it. */
export function replay(state: HubState, { feed, revisions, replicas }: Recipe): Trace {
  let trace = stamp(isChart(feed) ? withValues(feed) : feed, { type: "Feed" });
  for (const revision of revisions) {
    patchesOf(state, revision).forEach((entry, index) => {
      const step = stepOf(entry, feed);
      if (step)
        trace = follow(trace, step, {
          type: "Override",
          revision,
          entry: index,
          entryName: entry.name,
        });
    });
  }
  keepOnly(trace, withoutServerFields(valueOf(trace) as AnyObject));
  return replicas === undefined
    ? trace
    : follow(trace, { method: "Merge", patch: { spec: { replicas } } }, { type: "Placement" });
}

/** Drops the fields that delivery leaves out, whoever set them. */
export function keepOnly({ children }: Trace, kept: unknown): void {
  if (!(children instanceof Map) || !isRecord(kept)) return;
  for (const [key, child] of children) {
    if (Object.hasOwn(kept, key)) keepOnly(child, kept[key]);
    else children.delete(key);
  }
}

function follow(trace: Trace, step: Step, source: Source): Trace {
  if (step.field) return followInside(trace, step, step.field, source);
  if (step.method !== "JSONPatch")
    return followMerge(trace, step.patch, patched(valueOf(trace), step), source);
  return (step.patch as Record<string, unknown>[]).reduce(
    (current, operation) => followOperation(current, operation, source),
    trace,
  );
}

/** The result tells what a null did, so one function serves both kinds of merge. */
function followMerge(trace: Trace, patch: unknown, result: unknown, source: Source): Trace {
  if (!isRecord(patch) || !isRecord(result) || !(trace.children instanceof Map))
    return stamp(result, source, trace);
  for (const [key, part] of Object.entries(patch)) {
    const child = childOf(trace, key);
    if (!Object.hasOwn(result, key)) removeChild(trace, key, source);
    else if (child?.children instanceof Map && isRecord(part))
      followMerge(child, part, result[key], source);
    else setChild(trace, key, result[key], source);
  }
  return trace;
}

function followOperation(
  root: Trace,
  { op, path: pointer, from, value: written }: Record<string, unknown>,
  source: Source,
): Trace {
  if (op === "test" || (op === "move" && from === pointer)) return root;
  const path = parsePointer(pointer, "path");
  const origin = op === "move" || op === "copy" ? parsePointer(from, "from") : undefined;
  const value = origin ? valueOf(traceAt(root, origin) as Trace) : written;
  const remove = (at: string[]): void =>
    removeChild(traceAt(root, at.slice(0, -1)) as Trace, at.at(-1) ?? "", source);
  if (origin && op === "move") remove(origin);

  const key = path.at(-1);
  if (key === undefined) return stamp(value, source, root);
  const parent = traceAt(root, path.slice(0, -1)) as Trace;
  if (op === "remove") remove(path);
  else if (op === "replace" || !Array.isArray(parent.children))
    setChild(parent, key, value, source);
  else
    parent.children.splice(
      key === "-" ? parent.children.length : Number(key),
      0,
      stamp(value, source),
    );
  return root;
}

function followInside(
  root: Trace,
  step: Step,
  field: NonNullable<Step["field"]>,
  source: Source,
): Trace {
  const holder = traceAt(root, field.path) as Trace;
  const document = readEmbedded(valueOf(root), field);
  if (document === undefined) return root;
  holder.inner = follow(
    holder.inner ?? stamp(document, holder.source),
    { ...step, field: undefined },
    source,
  );
  holder.source = source;
  holder.value = writeEmbedded(patched(document, step), field);
  return root;
}
