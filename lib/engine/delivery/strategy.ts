import { findAll, type JsonPath, parseJsonPath, parsePointerPath } from "@/lib/model/json-path";
import { type AnyObject, dig, isRecord } from "@/lib/model/object";
import type { IgnoredFields, UpdateStrategy } from "@/lib/model/resources";
import type { Path } from "@/lib/model/source";

/** How one object is written. */
export interface Strategy {
  type: UpdateStrategy["type"];
  /** It takes fields over from other managers. */
  force: boolean;
  manager: string;
  ignored: IgnoredFields[];
}

/** The API's default, and the only strategy of a Subscription. */
export const UPDATE: Strategy = { type: "Update", force: true, manager: "berth", ignored: [] };

/** Works that apply as different managers may each keep their own fields of one object. */
export function goSideBySide(a: Strategy, b: Strategy): boolean {
  return a.type === "ServerSideApply" && b.type === "ServerSideApply" && a.manager !== b.manager;
}

const IDENTITY = ["", "apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"];

/** The fields of a manifest that are ignored under a condition. Throws on a path with a mistake. */
export function ignoredIn(
  object: AnyObject,
  { ignored }: Strategy,
  condition: IgnoredFields["condition"],
): Path[] {
  const paths = ignored
    .filter((each) => each.condition === condition)
    .flatMap(({ jsonPaths = [], jsonPointers = [] }): JsonPath[] => [
      ...jsonPaths.map(parseJsonPath),
      ...jsonPointers.map(parsePointerPath),
    ]);
  return paths
    .flatMap((path) => findAll(object, path))
    .map(({ path }) => path)
    .filter((path) => !IDENTITY.includes(path.join(".")));
}

/** A list's items are told apart by name where they have one, since others may insert their own. */
function counterpart(wanted: unknown, live: unknown, step: Path[number]): Path[number] {
  const name = Array.isArray(wanted) ? dig(wanted[Number(step)], "name") : undefined;
  if (name === undefined || !Array.isArray(live)) return step;
  return live.findIndex((item) => dig(item, "name") === name);
}

function inside(value: unknown, step: Path[number]): unknown {
  return Array.isArray(value) ? value[Number(step)] : dig(value, String(step));
}

/**
 * The manifest with the live value, or none, in each of these fields. `isOthers` tells of a live
 * field that another manager holds. Only such a field can be left out: the server would delete one
 * that its last manager stops sending.
 */
export function leavingAlone(
  object: AnyObject,
  paths: Path[],
  live: unknown,
  isOthers: (livePath: Path) => boolean = () => false,
): AnyObject {
  const visit = (wanted: unknown, now: unknown, below: Path[], livePath: Path): unknown => {
    if (below.length === 0) return wanted;
    if (below.some((path) => path.length === 0)) return isOthers(livePath) ? undefined : now;
    const next = (inner: unknown, step: Path[number]): unknown => {
      const liveStep = counterpart(wanted, now, step);
      const deeper = below.filter(([first]) => first === step).map((path) => path.slice(1));
      return visit(inner, inside(now, liveStep), deeper, [...livePath, liveStep]);
    };
    if (Array.isArray(wanted)) return wanted.map(next).filter((item) => item !== undefined);
    const entries = Object.entries(isRecord(wanted) ? wanted : {});
    return Object.fromEntries(
      entries
        .map(([key, inner]) => [key, next(inner, key)])
        .filter(([, kept]) => kept !== undefined),
    );
  };
  return visit(object, live, paths, []) as AnyObject;
}
