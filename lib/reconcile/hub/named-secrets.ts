import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { Watch } from "@/lib/kube/watch";
import { remember } from "@/lib/model/collections";
import { type Secret, secrets } from "@/lib/model/core-resources";
import { parseKey } from "@/lib/model/object";

interface Shared {
  watch: Watch<Secret>;
  readers: Set<string>;
}

/** Watches just the users' Secrets that something names, so that Berth holds no others in memory. */
export class NamedSecrets {
  private readonly watches = new Map<string, Shared>();

  constructor(
    private readonly hub: KubeClient,
    private readonly signal: AbortSignal,
    private readonly onChange: (reader: string) => void,
  ) {}

  /** Throws a KubeError if the hub does not say. */
  async read(reader: string, key: string): Promise<Secret | undefined> {
    const { watch, readers } = remember(this.watches, key, () => this.watch(key));
    readers.add(reader);
    return (await watch.read()).get(key);
  }

  keepOnly(reader: string, keys: (string | undefined)[]): void {
    for (const [key, { readers, watch }] of this.watches) {
      if (!keys.includes(key)) readers.delete(reader);
      if (readers.size > 0) continue;
      watch.end();
      this.watches.delete(key);
    }
  }

  private watch(key: string): Shared {
    const readers = new Set<string>();
    const tell = (): void => readers.forEach((reader) => this.onChange(reader));
    const cache = new Informer(this.hub, secrets, parseKey(key));
    return { watch: new Watch(cache, tell, this.signal), readers };
  }
}
