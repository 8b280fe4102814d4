import { setMaxListeners } from "node:events";

/**
 * For a part of the program with any number of watches, which ends by itself or with its parent.
 * `AbortSignal.any` would not do: in Node 20, a long-lived parent keeps a reference for each child.
 */
export function scopeWithin(parent?: AbortSignal): AbortController {
  const scope = new AbortController();
  setMaxListeners(0, scope.signal);
  if (parent?.aborted) scope.abort();
  else parent?.addEventListener("abort", () => scope.abort(), { signal: scope.signal });
  return scope;
}
