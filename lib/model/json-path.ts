import { splitPointer } from "./json-pointer";
import { isRecord } from "./object";
import type { Path } from "./source";

/*
 * The dialect of `kubectl -o jsonpath`. Libraries implement RFC 9535 instead, which refuses the
 * escaped dots and the dashes that Kubernetes paths are full of.
 */

export interface Match {
  path: Path;
  value: unknown;
}

type Step = (at: Match) => Match[];
export type JsonPath = Step[];

const QUOTED = String.raw`'[^']*'|"[^"]*"`;
const SYNTAX: [RegExp, (...groups: string[]) => Step][] = [
  [/^\.(?=\.[^.])/, () => descendants],
  [/^(?:\.\*|\.?\[\*\])/, () => children],
  [/^\.((?:\\.|[^\\.[\]\s$@{},])+)/, (name) => child(name.replace(/\\(.)/g, "$1"))],
  [new RegExp(String.raw`^\.?\[(${QUOTED})\]`), (name) => child(name.slice(1, -1))],
  [/^\.?\[(-?\d+(?:\s*,\s*-?\d+)*)\]/, (list) => items(list.split(",").map(Number))],
  [/^\.?\[(-?\d*):(-?\d*)(?::([1-9]\d*))?\]/, slice],
  [
    new RegExp(
      String.raw`^\.?\[\?\(\s*@([^\s=!<>()]*)\s*(?:([=!]=|[<>]=?)\s*(${QUOTED}|-?\d+(?:\.\d+)?|true|false)\s*)?\)\]`,
    ),
    filter,
  ],
];

/** Throws on a mistake. */
export function parseJsonPath(text: string): JsonPath {
  const start = text
    .trim()
    .replace(/^\{(.*)\}$/, "$1")
    .replace(/^\$/, "");
  if (start === "") throw new Error("the path is empty");
  return stepsOf(start === "." ? "" : start);
}

function stepsOf(text: string): JsonPath {
  const steps: JsonPath = [];
  for (let rest = text; rest !== "";) {
    const rule = SYNTAX.find(([pattern]) => pattern.test(rest));
    const [whole, ...groups] = rule?.[0].exec(rest) ?? [];
    if (!rule || !whole) throw new Error(`the path cannot be read from ${JSON.stringify(rest)} on`);
    steps.push(rule[1](...groups));
    rest = rest.slice(whole.length);
  }
  return steps;
}

/** A field that is missing matches nothing. */
export function findAll(root: unknown, steps: JsonPath): Match[] {
  // Without the second look, a path of several `..` would find each field many times over.
  const once = (matches: Match[]): Match[] => [
    ...new Map(matches.map((match) => [JSON.stringify(match.path), match])).values(),
  ];
  return steps.reduce((found, step) => once(found.flatMap(step)), [
    { path: [], value: root },
  ] as Match[]);
}

function children({ path, value }: Match): Match[] {
  const entries = Array.isArray(value) ? [...value.entries()] : [];
  return (isRecord(value) ? Object.entries(value) : entries).map(([key, inner]) => ({
    path: [...path, key],
    value: inner,
  }));
}

function descendants(at: Match): Match[] {
  return [at, ...children(at).flatMap(descendants)];
}

function child(name: string): Step {
  return ({ path, value }) =>
    isRecord(value) && Object.hasOwn(value, name)
      ? [{ path: [...path, name], value: value[name] }]
      : [];
}

function elements(at: Match): Match[] {
  return Array.isArray(at.value) ? children(at) : [];
}

function items(indexes: number[]): Step {
  return (at) => indexes.flatMap((index) => elements(at).at(index) ?? []);
}

function slice(from = "", to = "", stride = "1"): Step {
  return (at) =>
    elements(at)
      .slice(Number(from), to === "" ? undefined : Number(to))
      .filter((_, index) => index % Number(stride) === 0);
}

type Scalar = string | number | boolean;
const COMPARISONS: Record<string, (a: Scalar, b: Scalar) => boolean> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Without an operator, it asks whether the field exists. */
function filter(field = "", operator = "", literal = "true"): Step {
  const steps = stepsOf(field);
  const wanted = /^['"]/.test(literal) ? literal.slice(1, -1) : (JSON.parse(literal) as Scalar);
  const compare = COMPARISONS[operator];
  const passes = ({ value }: Match): boolean =>
    !compare || (typeof value === typeof wanted && compare(value as Scalar, wanted));
  return (at) => elements(at).filter(({ value }) => findAll(value, steps).some(passes));
}

/** A JSON Pointer, as a path that finds at most one field. Throws on a mistake. */
export function parsePointerPath(pointer: string): JsonPath {
  if (!pointer.startsWith("/")) throw new Error("a JSON Pointer starts with /");
  return splitPointer(pointer).map(
    (name) => (at) => children(at).filter(({ path }) => String(path.at(-1)) === name),
  );
}
