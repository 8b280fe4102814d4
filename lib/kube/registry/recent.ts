import { LRUCache } from "lru-cache";

interface Entry<T> {
  result: Promise<T>;
  settled?: { value: T; at: number };
}

/**
 * Keeps the latest results of a slow task. Callers who ask while it runs share that run. Each caller
 * says how old a result may be, which the cache's own time to live cannot do.
 */
export class Recent<T> {
  private readonly entries: LRUCache<string, Entry<T>>;

  constructor(max: number) {
    this.entries = new LRUCache({ max });
  }

  /** `run` must not reject. */
  get(key: string, keptMs: (value: T) => number, run: () => Promise<T>): Promise<T> {
    const known = this.entries.get(key);
    const { settled } = known ?? {};
    if (known && (!settled || Date.now() - settled.at < keptMs(settled.value))) return known.result;
    const entry: Entry<T> = { result: run() };
    void entry.result.then((value) => (entry.settled = { value, at: Date.now() }));
    this.entries.set(key, entry);
    return entry.result;
  }
}
