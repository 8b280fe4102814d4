import type { KubeObject } from "@/lib/model/object";
import type { Informer } from "./informer";
import { scopeWithin } from "./scope";

/** A cache that is started when someone needs it, and ended when they no longer do. */
export class Watch<T extends KubeObject> {
  private readonly scope: AbortController;
  private readonly started: Promise<void>;

  constructor(
    readonly cache: Informer<T>,
    /** Called after the first list, with the objects that have changed, or whose freshness has. */
    onNews: (objects: T[]) => void,
    signal?: AbortSignal,
  ) {
    this.scope = scopeWithin(signal);
    this.started = cache.start(this.scope.signal).then(() => {
      cache.onChange((now, before) => onNews([now, before].filter((each) => each !== undefined)));
      cache.onHealthChange(() => onNews(cache.all()));
    });
  }

  /** Throws a KubeError unless the cache is fresh. */
  async read(): Promise<Informer<T>> {
    await this.started;
    return this.cache.orThrow();
  }

  end(): void {
    this.scope.abort();
  }
}
