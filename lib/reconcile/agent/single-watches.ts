import { tracesOf } from "@/lib/engine/delivery/managed-fields";
import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { Watch } from "@/lib/kube/watch";
import { remember } from "@/lib/model/collections";
import { isSecret } from "@/lib/model/feed";
import { type AnyObject, keyOf, type ObjectName, type Resource } from "@/lib/model/object";

/** Reads one object from a watch, which it starts if need be. */
export type SingleReader = (resource: Resource, at: ObjectName) => Promise<AnyObject | undefined>;

/** Watches of single objects, for those that Berth reads but does not label. */
export class SingleWatches {
  /** By inventory, then by object. */
  private readonly watches = new Map<string, Map<string, Watch<AnyObject>>>();

  constructor(
    private readonly client: KubeClient,
    private readonly signal: AbortSignal,
    private readonly onChange: (inventory: string) => void,
  ) {}

  has(inventory: string): boolean {
    return this.watches.has(inventory);
  }

  /** Runs a task for an inventory. The watches that it does not read from end with it. */
  async during<T>(inventory: string, task: (read: SingleReader) => Promise<T>): Promise<T> {
    const watches = remember(this.watches, inventory, () => new Map<string, Watch<AnyObject>>());
    const unused = new Set(watches.keys());
    const result = await task(async (resource, at) => {
      const key = `${resource.apiVersion}/${resource.plural}/${keyOf(at)}`;
      unused.delete(key);
      const watch = remember(watches, key, () => this.watch(inventory, resource, at));
      return (await watch.read()).get(keyOf(at));
    });
    for (const key of unused) {
      watches.get(key)?.end();
      watches.delete(key);
    }
    if (watches.size === 0) this.watches.delete(inventory);
    return result;
  }

  private watch(
    inventory: string,
    resource: Resource,
    { namespace, name }: ObjectName,
  ): Watch<AnyObject> {
    const cache = new Informer(this.client, resource, {
      namespace,
      name,
      peek: ({ metadata }) => tracesOf(metadata),
      trim: (object) => (isSecret(object) ? { ...object, data: undefined } : object),
    });
    return new Watch(cache, () => this.onChange(inventory), this.signal);
  }
}
