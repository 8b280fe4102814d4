interface Entry<T> {
  result: Promise<T>;
  settled?: { value: T; at: number };
}

/** Keeps the latest results of a slow task. Callers who ask while it runs share that run. */
export class Recent<T> {
  /** The least recently used first. */
  private readonly entries = new Map<string, Entry<T>>();

  constructor(private readonly capacity: number) {}

  /** `run` must not reject. */
  get(key: string, keptMs: (value: T) => number, run: () => Promise<T>): Promise<T> {
    let entry = this.entries.get(key);
    if (!entry || (entry.settled && Date.now() - entry.settled.at >= keptMs(entry.settled.value))) {
      const fresh: Entry<T> = { result: run() };
      void fresh.result.then((value) => (fresh.settled = { value, at: Date.now() }));
      entry = fresh;
    }
    this.entries.delete(key);
    this.entries.set(key, entry);
    const [oldest = ""] = this.entries.keys();
    if (this.entries.size > this.capacity) this.entries.delete(oldest);
    return entry.result;
  }
}
