export interface QueueOptions {
  concurrency: number;
  signal: AbortSignal;
  onError: (key: string, error: unknown) => void;
  /** Among waiting keys, higher goes first. */
  priority?: (key: string) => number;
}

/** What a run asks for next: another run after so many milliseconds, or nothing. */
export type Next = { afterMs: number } | undefined;

const LONGEST_BACKOFF_MS = 15_000;
/** A timer would take longer than what it saves. */
const SHORTEST_GATHERING_MS = 5;
/** Node fires at once for any longer timer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Runs a function for keys. A key never runs twice at once, any number of requests during a run
 * cause one more run, and a run that throws is repeated with backoff. Promise queues such as
 * p-queue have no keys, and so neither of the first two.
 */
export class WorkQueue {
  private readonly waiting = new Map<number, Set<string>>();
  private readonly running = new Set<string>();
  private readonly again = new Set<string>();
  private readonly failures = new Map<string, number>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly gathering = new Map<string, NodeJS.Timeout>();
  private pumpIsDue = false;

  constructor(
    private readonly run: (key: string) => Promise<Next | void>,
    private readonly options: QueueOptions,
  ) {}

  add(key: string): void {
    if (this.running.has(key)) return void this.again.add(key);
    const priority = this.options.priority?.(key) ?? 0;
    this.waiting.set(priority, (this.waiting.get(priority) ?? new Set<string>()).add(key));
    this.schedulePump();
  }

  /** Lets further requests for the key gather first. Any run that starts meanwhile answers them all. */
  addWithin(key: string, ms: number): void {
    if (ms < SHORTEST_GATHERING_MS) return this.add(key);
    if (this.gathering.has(key)) return;
    this.gathering.set(
      key,
      setTimeout(() => (this.gathering.delete(key), this.add(key)), ms).unref(),
    );
  }

  /** Waits for the current burst of events, so that one run answers them all. */
  private schedulePump(): void {
    if (this.pumpIsDue) return;
    this.pumpIsDue = true;
    setImmediate(() => {
      this.pumpIsDue = false;
      while (this.running.size < this.options.concurrency && !this.options.signal.aborted) {
        const key = this.take();
        if (key === undefined) return;
        if (this.running.has(key)) this.again.add(key);
        else void this.work(key);
      }
    });
  }

  private take(): string | undefined {
    const priority = Math.max(...this.waiting.keys());
    const keys = this.waiting.get(priority);
    const key = keys?.values().next().value;
    if (key !== undefined) keys?.delete(key);
    if (keys?.size === 0) this.waiting.delete(priority);
    return key;
  }

  private async work(key: string): Promise<void> {
    this.running.add(key);
    for (const timers of [this.timers, this.gathering]) {
      clearTimeout(timers.get(key));
      timers.delete(key);
    }
    const next = await this.attempt(key);
    this.running.delete(key);
    if (this.again.delete(key)) this.add(key);
    else if (next) {
      const delay = Math.min(next.afterMs, LONGEST_TIMER_MS);
      this.timers.set(key, setTimeout(() => this.add(key), delay).unref());
    }
    this.schedulePump();
  }

  private async attempt(key: string): Promise<Next | void> {
    try {
      const next = await this.run(key);
      this.failures.delete(key);
      return next;
    } catch (error) {
      if (this.options.signal.aborted) return undefined;
      const failures = this.failures.get(key) ?? 0;
      this.failures.set(key, failures + 1);
      this.options.onError(key, error);
      return { afterMs: Math.min(50 * 2 ** failures, LONGEST_BACKOFF_MS) };
    }
  }
}
