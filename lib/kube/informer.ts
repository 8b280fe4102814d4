import { setTimeout as sleep } from "node:timers/promises";
import { remember } from "@/lib/model/collections";
import { messageOf } from "@/lib/model/errors";
import { keyOf, type KubeObject, type Resource, writeOrder } from "@/lib/model/object";
import { type Indexes, Store } from "@/lib/model/table";
import { fieldsEqual, type KubeClient, type List, type Selection } from "./client";
import { isKubeError, KubeError } from "./errors";
import { sharedCall } from "./shared-call";

/** `now` is undefined after a deletion, `before` after a creation. */
export type Listener<T> = (now: T | undefined, before: T | undefined) => void;

export interface InformerOptions<T, Name extends string = never> extends Selection {
  /** Only the objects of this name. */
  name?: string;
  indexes?: Indexes<T, Name>;
  /** Sees each object while it still has its `managedFields`. */
  peek?: (object: T) => void;
  /** Cuts an object down to what its readers need, to save memory. */
  trim?: (object: T) => T;
  /** Asked before each list. The cache of a kind that is another system's stays empty. */
  isForeign?: () => Promise<boolean>;
}

export interface ReadFailure {
  message: string;
  /** The HTTP status, or 0 without an answer. */
  status: number;
  since: string;
}

/**
 * A cache of one kind, kept current by a watch. After a failure it keeps its objects and says
 * that it is not fresh: an object that is missing from a cache that is not fresh is unknown, not
 * absent. It is written here because that of @kubernetes/client-node stops after a disconnect.
 */
export class Informer<T extends KubeObject, Name extends string = never> extends Store<T, Name> {
  /** Whether a list has ever succeeded. */
  loaded = false;
  failure: ReadFailure | undefined;
  isForeign = false;

  private version = "";
  /** Objects that we know to be deleted, ahead of the watch: the last version of each. */
  private readonly buried = new Map<string, number>();
  private readonly catchUps = new Map<string, () => Promise<unknown>>();
  private readonly listeners = new Set<Listener<T>>();
  private readonly healthListeners = new Set<() => void>();
  private readonly selection: Selection;

  constructor(
    readonly client: KubeClient,
    readonly resource: Resource<T>,
    private readonly options: InformerOptions<T, Name> = {},
  ) {
    super(options.indexes);
    const { namespace, labelSelector, name } = options;
    const fieldSelector = name ? fieldsEqual({ "metadata.name": name }) : options.fieldSelector;
    this.selection = { namespace, labelSelector, fieldSelector };
  }

  get fresh(): boolean {
    return this.loaded && !this.failure;
  }

  /** For a reader that can do nothing with an old state. Throws what keeps the cache from being fresh. */
  orThrow(): this {
    if (this.failure) throw new KubeError(this.failure.message, this.failure.status);
    return this;
  }

  /** The subscription ends with the signal, or with a call of the function that this returns. */
  onChange(listener: Listener<T>, signal?: AbortSignal): () => void {
    return subscribe(this.listeners, listener, signal);
  }

  onHealthChange(listener: () => void, signal?: AbortSignal): () => void {
    return subscribe(this.healthListeners, listener, signal);
  }

  /** Lists, then watches until the signal. Resolves after the first list, even a failed one. */
  async start(signal: AbortSignal): Promise<void> {
    await this.load(signal);
    void this.follow(signal);
  }

  /** Lists once. A failure lands in `failure`. */
  async load(signal?: AbortSignal): Promise<void> {
    try {
      this.isForeign = (await this.options.isForeign?.()) ?? false;
      const earlier = { objects: this.all(), graves: [...this.buried] };
      const list = this.isForeign
        ? { items: [], resourceVersion: String(Number.MAX_SAFE_INTEGER) }
        : await this.client.list(this.resource, { ...this.selection, signal });
      this.rewind(list, earlier);
      this.dropMissing(list.items, Number(list.resourceVersion));
      for (const object of list.items) this.observe(object);
      this.version = list.resourceVersion;
      this.setHealth(undefined);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Brings in every write that was made before this call, without waiting for the watch. */
  readonly catchUp = sharedCall(() => this.fetchNews());

  /** Like `catchUp`, for one namespace. */
  catchUpIn(namespace: string): Promise<unknown> {
    return remember(this.catchUps, namespace, () => sharedCall(() => this.fetchNews(namespace)))();
  }

  private async fetchNews(namespace = this.options.namespace): Promise<void> {
    if (this.isForeign) return;
    const list = await this.client.list(this.resource, {
      ...this.selection,
      namespace,
      metadataOnly: true,
    });
    this.dropMissing(list.items, Number(list.resourceVersion), namespace);
    const behind = list.items.filter((item) => this.isNews(item));
    await Promise.all(
      behind.map(async ({ metadata }) => {
        const object = await this.client.get(this.resource, metadata);
        if (object) this.observe(object);
      }),
    );
  }

  /** Takes in the answer to a write, so that the writer's next read already sees it. */
  observe(object: T): T {
    if (!this.isForeign && this.isNews(object)) this.take(object);
    return object;
  }

  private take(object: T): void {
    this.options.peek?.(object);
    delete object.metadata.managedFields;
    const before = this.get(keyOf(object.metadata));
    const now = this.options.trim?.(object) ?? object;
    this.put(now);
    for (const listener of this.listeners) listener(now, before);
  }

  /** Takes in a deletion that is known to be complete, as of the write `order`. */
  forget(object: T, order = writeOrder(object)): void {
    const key = keyOf(object.metadata);
    const before = this.get(key);
    if (before && writeOrder(before) > order) return;
    this.buried.set(key, Math.max(order, this.buried.get(key) ?? 0));
    if (!before) return;
    this.drop(key);
    for (const listener of this.listeners) listener(undefined, before);
  }

  /** A version by which an object had its cached content, or had been deleted. */
  unchangedSince(key: string): number {
    const known = this.get(key);
    return known ? writeOrder(known) : (this.buried.get(key) ?? Number(this.version));
  }

  private isNews(object: T): boolean {
    const key = keyOf(object.metadata);
    const known = this.get(key);
    return writeOrder(object) > (known ? writeOrder(known) : (this.buried.get(key) ?? -1));
  }

  /**
   * A list is later than all that was known before it was asked for, whatever the versions say. They go
   * back when a cluster's etcd is restored from a snapshot.
   */
  private rewind(list: List<T>, earlier: { objects: T[]; graves: [string, number][] }): void {
    const asOf = Number(list.resourceVersion);
    const listed = new Map(list.items.map((object) => [keyOf(object.metadata), object]));
    for (const [key, order] of earlier.graves)
      if (this.buried.get(key) === order && (listed.has(key) || order > asOf))
        this.buried.delete(key);
    for (const known of earlier.objects) {
      const key = keyOf(known.metadata);
      const object = listed.get(key);
      if (this.get(key) !== known || writeOrder(known) <= (object ? writeOrder(object) : asOf))
        continue;
      if (object) this.take(object);
      else {
        this.forget(known);
        this.buried.delete(key);
      }
    }
  }

  private dropMissing(listed: T[], asOf: number, namespace?: string): void {
    const keys = new Set(listed.map((object) => keyOf(object.metadata)));
    for (const object of this.all()) {
      if (namespace && object.metadata.namespace !== namespace) continue;
      if (!keys.has(keyOf(object.metadata))) this.forget(object, asOf);
    }
  }

  private async follow(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures = this.failure ? failures + 1 : 0) {
      if (this.failure) {
        const pause = Math.min(100 * 2 ** failures, 3000);
        await sleep(pause, undefined, { signal }).catch(() => undefined);
        await this.load(signal);
      }
      if (this.failure) continue;
      if (this.isForeign) return;
      await this.watch(signal);
    }
  }

  private async watch(signal: AbortSignal): Promise<void> {
    try {
      const options = { ...this.selection, resourceVersion: this.version, signal };
      for await (const { type, object } of await this.client.watch(this.resource, options)) {
        this.version = object.metadata.resourceVersion ?? this.version;
        if (type === "DELETED") this.forget(object);
        else if (type === "BOOKMARK") this.clearGraves();
        else this.observe(object);
      }
    } catch (error) {
      if (signal.aborted) return;
      // An expired version is routine: the next list starts afresh.
      if (isKubeError(error, 410)) await this.load(signal);
      else this.fail(error);
    }
  }

  /** Once the watch has passed a deletion, no older event can bring the object back. */
  private clearGraves(): void {
    for (const [key, order] of this.buried) {
      if (order < Number(this.version)) this.buried.delete(key);
    }
  }

  private fail(error: unknown): void {
    this.setHealth({
      message: messageOf(error),
      status: isKubeError(error) ? error.status : 0,
      since: this.failure?.since ?? new Date().toISOString(),
    });
  }

  private setHealth(failure: ReadFailure | undefined): void {
    const changed = failure?.message !== this.failure?.message || (!failure && !this.loaded);
    this.failure = failure;
    this.loaded ||= !failure;
    if (changed) for (const listener of this.healthListeners) listener();
  }
}

function subscribe<L>(listeners: Set<L>, listener: L, signal?: AbortSignal): () => void {
  const end = (): boolean => listeners.delete(listener);
  if (!signal?.aborted) listeners.add(listener);
  signal?.addEventListener("abort", end);
  return end;
}
