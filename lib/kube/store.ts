import { keyOf, type KubeObject } from "@/lib/model/object";

/** Finds the objects that a function files under a value. */
export type Index<T> = (value: string) => T[];

interface IndexState<T> {
  valuesOf: (object: T) => string[];
  buckets: Map<string, Set<T>>;
}

/** Objects of one kind by `namespace/name`, with indexes that stay in step. */
export class Store<T extends KubeObject> {
  private readonly objects = new Map<string, T>();
  private readonly indexes: IndexState<T>[] = [];

  get(key: string): T | undefined {
    return this.objects.get(key);
  }

  all(): T[] {
    return [...this.objects.values()];
  }

  index(valuesOf: (object: T) => string[]): Index<T> {
    const index: IndexState<T> = { valuesOf, buckets: new Map() };
    this.indexes.push(index);
    for (const object of this.objects.values()) file(index, object);
    return (value) => [...(index.buckets.get(value) ?? [])];
  }

  protected put(object: T): void {
    const key = keyOf(object.metadata);
    this.drop(key);
    this.objects.set(key, object);
    for (const index of this.indexes) file(index, object);
  }

  protected drop(key: string): void {
    const object = this.objects.get(key);
    if (!object) return;
    this.objects.delete(key);
    for (const { valuesOf, buckets } of this.indexes) {
      for (const value of valuesOf(object)) {
        buckets.get(value)?.delete(object);
        if (buckets.get(value)?.size === 0) buckets.delete(value);
      }
    }
  }
}

function file<T>({ valuesOf, buckets }: IndexState<T>, object: T): void {
  for (const value of valuesOf(object)) {
    buckets.set(value, (buckets.get(value) ?? new Set<T>()).add(object));
  }
}
