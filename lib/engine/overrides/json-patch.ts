import { sameJson } from "@/lib/model/digest";
import { formatPointer, splitPointer } from "@/lib/model/json-pointer";
import { isRecord } from "@/lib/model/object";

const MOST_OPERATIONS = 10_000;
/** `copy` shares its value, so a few operations could otherwise describe gigabytes. */
const MOST_COPIED_CHARACTERS = 4 * 1024 * 1024;

/** The message gives the operation and path, never a value: the document may be a Secret. */
export class PatchError extends Error {
  override readonly name = "PatchError";
}

/**
 * RFC 6902, strictly. The libraries take indexes such as `01`, treat `__proto__` specially, or
 * quote the whole document in their errors. The document is never changed in place.
 */
export function applyJsonPatch(document: unknown, patch: unknown): unknown {
  if (!Array.isArray(patch)) throw new PatchError("a JSONPatch must be a list of operations");
  if (patch.length > MOST_OPERATIONS)
    throw new PatchError(`it has more than ${MOST_OPERATIONS} operations`);
  const budget = { copied: 0 };
  return patch.reduce((current: unknown, operation: unknown, index) => {
    if (!isRecord(operation)) throw new PatchError(`operation ${index + 1} is not an object`);
    try {
      return applyOperation(current, operation, budget);
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
      const what = [operation.op, operation.path]
        .filter((part) => typeof part === "string")
        .join(" ");
      throw new PatchError(`operation ${index + 1} (${what}): ${error.message}`);
    }
  }, document);
}

function applyOperation(
  document: unknown,
  operation: Record<string, unknown>,
  budget: { copied: number },
): unknown {
  const path = parsePointer(operation.path, "path");
  const value = (): unknown => {
    if (!Object.hasOwn(operation, "value")) throw new PatchError("it has no value");
    return operation.value;
  };
  switch (operation.op) {
    case "add":
    case "replace":
      return edit(document, path, operation.op, value());
    case "remove":
      return edit(document, path, "remove");
    case "test":
      if (!sameJson(readAt(document, path), value()))
        throw new PatchError("the value there is different");
      return document;
    case "copy": {
      const copy = readAt(document, parsePointer(operation.from, "from"));
      budget.copied += JSON.stringify(copy).length;
      if (budget.copied > MOST_COPIED_CHARACTERS)
        throw new PatchError("the patch copies more than 4 MiB");
      return edit(document, path, "add", copy);
    }
    case "move":
      return move(document, parsePointer(operation.from, "from"), path);
    default:
      throw new PatchError("op must be add, remove, replace, move, copy or test");
  }
}

function move(document: unknown, from: string[], path: string[]): unknown {
  const value = readAt(document, from);
  if (!from.every((step, depth) => step === path[depth])) {
    return edit(edit(document, from, "remove"), path, "add", value);
  }
  if (from.length < path.length) throw new PatchError("a value cannot move into itself");
  return document;
}

export function parsePointer(pointer: unknown, field: string): string[] {
  if (typeof pointer !== "string") throw new PatchError(`it has no ${field}`);
  if (pointer !== "" && !pointer.startsWith("/"))
    throw new PatchError(`${field} must start with /`);
  if (/~(?![01])/.test(pointer)) throw new PatchError(`in ${field}, write ~ as ~0 and / as ~1`);
  return splitPointer(pointer);
}

export function readAt(document: unknown, path: string[]): unknown {
  return path.reduce((parent, _, depth) => childOf(parent, path, depth), document);
}

function childOf(parent: unknown, path: string[], depth: number): unknown {
  const step = path[depth] ?? "";
  if (Array.isArray(parent)) return parent[indexIn(parent.length - 1, path, depth)];
  if (isRecord(parent) && Object.hasOwn(parent, step)) return parent[step];
  throw new PatchError(`${formatPointer(path.slice(0, depth + 1))} does not exist`);
}

function indexIn(highest: number, path: string[], depth: number): number {
  const step = path[depth] ?? "";
  const list = formatPointer(path.slice(0, depth));
  if (!/^(0|[1-9]\d*)$/.test(step))
    throw new PatchError(`${list} is a list, and "${step}" is no index`);
  if (Number(step) > highest) throw new PatchError(`${list}/${step} is past the end of the list`);
  return Number(step);
}

function edit(
  parent: unknown,
  path: string[],
  op: "add" | "replace" | "remove",
  value?: unknown,
  depth = 0,
): unknown {
  const step = path[depth];
  if (step === undefined) {
    if (op === "remove") throw new PatchError("the whole document cannot be removed");
    return value;
  }
  const isLast = depth === path.length - 1;
  if (isLast && op === "add" && Array.isArray(parent)) {
    return parent.toSpliced(
      step === "-" ? parent.length : indexIn(parent.length, path, depth),
      0,
      value,
    );
  }
  if (isLast && op === "add" && isRecord(parent)) return { ...parent, [step]: value };

  const child = childOf(parent, path, depth);
  if (isLast && op === "remove") {
    if (Array.isArray(parent)) return parent.toSpliced(Number(step), 1);
    return Object.fromEntries(Object.entries(parent as object).filter(([key]) => key !== step));
  }
  const edited = edit(child, path, op, value, depth + 1);
  return Array.isArray(parent)
    ? parent.with(Number(step), edited)
    : { ...(parent as object), [step]: edited };
}
