import { compareText } from "./object";

/** A constructor that returns its argument, so that a subclass puts its private fields on that. */
class Bearer {
  constructor(object: object) {
    return object;
  }
}

/**
 * Computes a value once for each object. Cached objects are replaced on change, never edited.
 * The value is a private field of the object. In a WeakMap, the garbage collector would lay the
 * values out in hash order, and a pass over a large fleet would wait on memory for each.
 * Call it only at the top of a module: a field is never removed.
 */
export function oncePerObject<K extends object, V>(compute: (object: K) => V): (object: K) => V {
  class Memo extends Bearer {
    readonly #value: V;

    constructor(object: K, value: V) {
      super(object);
      this.#value = value;
    }

    static readonly of = (object: K): V =>
      #value in object ? object.#value : new Memo(object, compute(object)).#value;
  }
  return Memo.of;
}

/** Like `oncePerObject`, for a function that the objects may outlive. */
export function memoized<K extends object, V>(compute: (object: K) => V): (object: K) => V {
  const known = new WeakMap<K, V>();
  return (object) => {
    if (!known.has(object)) known.set(object, compute(object));
    return known.get(object) as V;
  };
}

/** `Map.groupBy` comes with Node 21. Libraries give a plain object, which reorders keys that are numbers. */
export function groupBy<T>(
  items: Iterable<T>,
  keyOf: (item: T) => string,
): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The first item for each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

export function sum(numbers: Iterable<number>): number {
  // A loop over any iterable allocates for each item.
  if (Array.isArray(numbers)) return (numbers as number[]).reduce((a, b) => a + b, 0);
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

export function remember<K, V>(known: Map<K, V>, key: K, compute: () => V): V {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = compute()));
  return value;
}

interface Branch<T> {
  next?: Map<T, Branch<T>>;
  list?: T[];
}

/** Gives one array for all lists of the same items, so that `oncePerObject` works on lists too. */
export function listSharer<T>(): (list: T[]) => T[] {
  const root: Branch<T> = {};
  const sprout = (): Branch<T> => ({});
  return (list) => {
    let branch = root;
    for (const item of list) branch = remember((branch.next ??= new Map()), item, sprout);
    return (branch.list ??= list);
  };
}

/** The list without the item if it had it, and with it if not. */
export function toggled<T>(items: T[], item: T): T[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

/** The distinct values, the most frequent first. */
export function mostCommon(values: string[]): string[] {
  const groups = [...groupBy(values, (value) => value)];
  return groups
    .sort(([a, some], [b, others]) => others.length - some.length || compareText(a, b))
    .map(([value]) => value);
}
