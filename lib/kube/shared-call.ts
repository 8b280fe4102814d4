/** Callers share one run of a task, but never one that began before they called. */
export function sharedCall(task: () => Promise<unknown>): () => Promise<unknown> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<unknown> | undefined;
  const start = (): Promise<unknown> => {
    next = undefined;
    return (running = task());
  };
  return () => (next ??= running.then(start, start));
}
