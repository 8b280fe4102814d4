import { diffArrays } from "diff";
import { sameJson } from "@/lib/model/digest";
import { formatPointer } from "@/lib/model/json-pointer";
import { dig, isRecord } from "@/lib/model/object";

interface Operation {
  op: "add" | "remove" | "replace";
  path: string[];
  value?: unknown;
}

export interface Patch {
  type: "JSONPatch" | "MergePatch";
  value: unknown;
  paths: string[][];
}

/**
 * The patch that turns one document into another and touches nothing else. It is a merge patch,
 * which reads best, unless that would have to restate a list or cannot say what is meant.
 */
export function smallestPatch(before: unknown, after: unknown): Patch | undefined {
  const operations = operationsBetween(before, after, []);
  if (operations.length === 0) return undefined;
  const paths = operations.map(({ path }) => path);
  if (operations.every((operation) => isMergeable(operation, before)))
    return { type: "MergePatch", value: mergePatchBetween(before, after), paths };
  return {
    type: "JSONPatch",
    value: operations.map(({ path, ...operation }) => ({
      ...operation,
      path: formatPointer(path),
    })),
    paths,
  };
}

function isMergeable({ path, value }: Operation, before: unknown): boolean {
  const hasNull = (each: unknown): boolean =>
    each === null || (isRecord(each) && Object.values(each).some(hasNull));
  return isRecord(dig(before, ...path.slice(0, -1))) && !hasNull(value);
}

/** Lists are restated whole, and a null in `after` cannot be told from a removal. */
export function mergePatchBetween(before: unknown, after: unknown): unknown {
  if (!isRecord(before) || !isRecord(after)) return after;
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  const changed = Object.keys(after).filter(
    (key) => !Object.hasOwn(before, key) || !sameJson(before[key], after[key]),
  );
  return Object.fromEntries([
    ...removed.map((key) => [key, null]),
    ...changed.map((key) => [key, mergePatchBetween(dig(before, key), after[key])]),
  ]);
}

function operationsBetween(before: unknown, after: unknown, path: string[]): Operation[] {
  if (sameJson(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listOperations(before, after, path);
  if (!isRecord(before) || !isRecord(after)) return [{ op: "replace", path, value: after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .sort()
    .flatMap((key): Operation[] => {
      if (!Object.hasOwn(after, key)) return [{ op: "remove", path: [...path, key] }];
      if (!Object.hasOwn(before, key))
        return [{ op: "add", path: [...path, key], value: after[key] }];
      return operationsBetween(before[key], after[key], [...path, key]);
    });
}

/** Items with the same name are the same item, edited. Others pair up where one takes another's place. */
function listOperations(before: unknown[], after: unknown[], path: string[]): Operation[] {
  const nameOf = (item: unknown): unknown => dig(item, "name");
  const runs = diffArrays(before, after, {
    comparator: (a, b) =>
      typeof nameOf(a) === "string" ? nameOf(a) === nameOf(b) : sameJson(a, b),
  });
  const operations: Operation[] = [];
  let [old, next] = [0, 0];
  const at = (): string[] => [...path, `${next}`];
  const pair = (): void => {
    operations.push(...operationsBetween(before[old++], after[next], at()));
    next++;
  };
  let unpaired = 0;
  const dropUnpaired = (): void => {
    for (; unpaired > 0; unpaired--, old++) operations.push({ op: "remove", path: at() });
  };
  for (const { added, removed, count } of runs) {
    if (removed) unpaired += count;
    else if (!added) dropUnpaired();
    for (let item = 0; item < count && !removed; item++) {
      if (!added || unpaired > 0) {
        unpaired = Math.max(0, unpaired - 1);
        pair();
        continue;
      }
      // An item at the end goes to the end of any cluster's list, however long that is.
      operations.push({
        op: "add",
        path: old === before.length ? [...path, "-"] : at(),
        value: after[next],
      });
      next++;
    }
  }
  dropUnpaired();
  return operations;
}
