import type { KubeClient } from "@/lib/kube/client";
import { KubeError } from "@/lib/kube/errors";
import { Informer } from "@/lib/kube/informer";
import { remember } from "@/lib/model/collections";
import { type Secret, secrets } from "@/lib/model/core-resources";
import { parseKey } from "@/lib/model/object";

interface Watch {
  cache: Informer<Secret>;
  started: Promise<void>;
  stop: AbortController;
  readers: Set<string>;
}

/** Watches just the users' Secrets that something names, so that Berth holds no others in memory. */
export class NamedSecrets {
  private readonly watches = new Map<string, Watch>();

  constructor(
    private readonly hub: KubeClient,
    private readonly signal: AbortSignal,
    private readonly onChange: (reader: string) => void,
  ) {}

  /** Throws a KubeError if the hub does not say. */
  async read(reader: string, key: string): Promise<Secret | undefined> {
    const { cache, started, readers } = remember(this.watches, key, () => this.watch(key));
    readers.add(reader);
    await started;
    if (cache.failure) throw new KubeError(cache.failure.message, cache.failure.status);
    return cache.get(key);
  }

  keepOnly(reader: string, keys: (string | undefined)[]): void {
    for (const [key, { readers, stop }] of this.watches) {
      if (!keys.includes(key)) readers.delete(reader);
      if (readers.size > 0) continue;
      stop.abort();
      this.watches.delete(key);
    }
  }

  private watch(key: string): Watch {
    const { namespace, name } = parseKey(key);
    const fieldSelector = `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`;
    const cache = new Informer(this.hub, secrets, { namespace, fieldSelector });
    const stop = new AbortController();
    this.signal.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
    const readers = new Set<string>();
    const tell = (): void => readers.forEach((reader) => this.onChange(reader));
    cache.onChange(tell);
    cache.onHealthChange(tell);
    return { cache, stop, readers, started: cache.start(stop.signal) };
  }
}
