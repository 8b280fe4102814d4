import { sameJson } from "@/lib/model/digest";
import { formatPointer } from "@/lib/model/json-pointer";
import { dig, isRecord } from "@/lib/model/object";
import { applyJsonPatch, parsePointer, PatchError } from "./json-patch";

export interface Operation {
  op: "add" | "remove" | "replace";
  path: string;
  value?: unknown;
}

/**
 * Aims a patch that was made for one document at the same list items in another. Their places may
 * differ: where a cluster has a sidecar in front, index 0 is not the container that was edited.
 */
export function retarget(operations: Operation[], from: unknown, to: unknown): Operation[] {
  let [model, target] = [from, to];
  return operations.map((operation) => {
    const path = pathIn(target, model, parsePointer(operation.path, "path"), operation.op);
    const aimed = { ...operation, path: formatPointer(path) };
    [model, target] = [applyJsonPatch(model, [operation]), applyJsonPatch(target, [aimed])];
    return aimed;
  });
}

function pathIn(target: unknown, model: unknown, path: string[], op: Operation["op"]): string[] {
  const [step, ...rest] = path;
  if (step === undefined || step === "-") return path;
  if (isRecord(model)) return [step, ...pathIn(dig(target, step), model[step], rest, op)];
  if (!Array.isArray(model) || !Array.isArray(target)) return path;

  const index = Number(step);
  const place = counterpart(target, model, index);
  if (rest.length === 0 && op === "add") return [place === undefined ? "-" : `${place}`];
  if (place !== undefined) return [`${place}`, ...pathIn(target[place], model[index], rest, op)];
  throw new PatchError(`it has no list item like ${titleOf(model[index], index)}`);
}

/** The item of the same name or value; or else, in a list that is as long, a stranger in the same place. */
function counterpart(target: unknown[], model: unknown[], index: number): number | undefined {
  const item = model[index];
  const rank = placesOf(item, model).indexOf(index);
  const place = placesOf(item, target)[rank];
  if (place !== undefined || nameOf(item) !== undefined) return place;
  const isVariant = target.length === model.length && placesOf(target[index], model).length === 0;
  return isVariant ? index : undefined;
}

function placesOf(item: unknown, list: unknown[]): number[] {
  const isSame = (other: unknown): boolean =>
    nameOf(item) === undefined ? sameJson(item, other) : nameOf(item) === nameOf(other);
  return list.flatMap((other, index) => (isSame(other) ? index : []));
}

function nameOf(item: unknown): string | undefined {
  const name = dig(item, "name");
  return typeof name === "string" ? name : undefined;
}

function titleOf(item: unknown, index: number): string {
  return nameOf(item) ?? `number ${index + 1}`;
}
