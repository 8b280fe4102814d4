import { remember } from "./collections";
import { keyOf, type KubeObject } from "./object";

/** For each index, the values under which it files an object. */
export type Indexes<T, Name extends string> = Record<Name, (object: T) => string[]>;

/** Read access to the objects of one kind. No order is promised. */
export interface Table<T, Name extends string = never> {
  /** By `namespace/name`. */
  get(key: string): T | undefined;
  all(): T[];
  by(index: Name, value: string): T[];
  /** A function of all objects, computed again only after one has changed. */
  derived<V>(compute: (all: T[]) => V): V;
}

/** Finds the objects that are filed under a value. */
export type Index<T> = (value: string) => T[];

interface Filing<T> {
  valuesOf: (object: T) => string[];
  buckets: Map<string, Set<T>>;
}

/** A table in memory, whose indexes stay in step with its objects. */
export class Store<T extends KubeObject, Name extends string = never> implements Table<T, Name> {
  private readonly objects = new Map<string, T>();
  private readonly filings: Filing<T>[] = [];
  private readonly named: Record<string, Index<T>> = {};
  private readonly memo = new Map<unknown, unknown>();

  constructor(private readonly indexes = {} as Indexes<T, Name>) {}

  get(key: string): T | undefined {
    return this.objects.get(key);
  }

  all(): T[] {
    return [...this.objects.values()];
  }

  /** An index is built when it is first asked. A draft of a large fleet needs few of them. */
  by(index: Name, value: string): T[] {
    return (this.named[index] ??= this.index(this.indexes[index] ?? (() => [])))(value);
  }

  derived<V>(compute: (all: T[]) => V): V {
    return remember(this.memo, compute, () => compute(this.all())) as V;
  }

  index(valuesOf: (object: T) => string[]): Index<T> {
    const filing: Filing<T> = { valuesOf, buckets: new Map() };
    this.filings.push(filing);
    for (const object of this.objects.values()) file(filing, object);
    return (value) => {
      const bucket = filing.buckets.get(value);
      return bucket ? [...bucket] : [];
    };
  }

  put(object: T): void {
    const key = keyOf(object.metadata);
    this.drop(key);
    this.objects.set(key, object);
    for (const filing of this.filings) file(filing, object);
  }

  drop(key: string): void {
    if (this.memo.size > 0) this.memo.clear();
    const object = this.objects.get(key);
    if (!object) return;
    this.objects.delete(key);
    for (const filing of this.filings) unfile(filing, object);
  }
}

function file<T>({ valuesOf, buckets }: Filing<T>, object: T): void {
  for (const value of valuesOf(object)) {
    if (!buckets.get(value)?.add(object)) buckets.set(value, new Set<T>().add(object));
  }
}

function unfile<T>({ valuesOf, buckets }: Filing<T>, object: T): void {
  for (const value of valuesOf(object)) {
    buckets.get(value)?.delete(object);
    if (buckets.get(value)?.size === 0) buckets.delete(value);
  }
}

/** Another table as it would be after some writes. The other table does not change. */
export class Overlay<T extends KubeObject, Name extends string = never> implements Table<T, Name> {
  private readonly written: Store<T, Name>;
  private readonly hidden = new Set<string>();
  private readonly memo = new Map<unknown, unknown>();

  constructor(
    private readonly under: Table<T, Name>,
    indexes?: Indexes<T, Name>,
  ) {
    this.written = new Store(indexes);
  }

  get(key: string): T | undefined {
    return this.hidden.has(key) ? this.written.get(key) : this.under.get(key);
  }

  all(): T[] {
    return [...this.visible(this.under.all()), ...this.written.all()];
  }

  by(index: Name, value: string): T[] {
    const under = this.under.by(index, value);
    // Drafts lie several deep, and most of their tables are not written to.
    if (this.hidden.size === 0) return under;
    const written = this.written.by(index, value);
    return under.length === 0 ? written : [...this.visible(under), ...written];
  }

  derived<V>(compute: (all: T[]) => V): V {
    if (this.hidden.size === 0) return this.under.derived(compute);
    return remember(this.memo, compute, () => compute(this.all())) as V;
  }

  put(object: T): void {
    this.memo.clear();
    this.hidden.add(keyOf(object.metadata));
    this.written.put(object);
  }

  drop(key: string): void {
    this.memo.clear();
    this.hidden.add(key);
    this.written.drop(key);
  }

  private visible(objects: T[]): T[] {
    return this.hidden.size === 0
      ? objects
      : objects.filter(({ metadata }) => !this.hidden.has(keyOf(metadata)));
  }
}
