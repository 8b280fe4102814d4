/** Callers share one run of a task, but never one that began before they called. */
export function sharedCall<T>(task: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  const start = (): Promise<T> => {
    next = undefined;
    return (running = task());
  };
  return () => (next ??= running.then(start, start));
}
