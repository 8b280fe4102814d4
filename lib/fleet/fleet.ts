import { setMaxListeners } from "node:events";
import type { KubeClient } from "@/lib/kube/client";
import { Informer, type ReadFailure } from "@/lib/kube/informer";
import { noteEditTimes } from "@/lib/model/edit-times";
import {
  type IndexOf,
  perTable,
  type RowOf,
  TABLE_NAMES,
  type TableName,
} from "@/lib/model/hub-state";
import { LABEL } from "@/lib/model/labels";
import type { KubeObject } from "@/lib/model/object";
import { hubKindOf } from "@/lib/model/resources";

export type Caches = { readonly [K in TableName]: Informer<RowOf<K>, IndexOf<K>> };

export interface StaleKind extends ReadFailure {
  table: TableName;
  kind: string;
  /** There is an older state to show. */
  loaded: boolean;
}

/** The hub, as one process sees it: a cache of each kind, and how fresh each one is. */
export class Fleet {
  readonly state: Caches;

  constructor(readonly hub: KubeClient) {
    this.state = perTable(({ resource, indexes }, name) => {
      // Of the hub's Secrets, Berth holds only those that it made.
      const labelSelector = name === "secrets" ? `${LABEL.sealed}=true` : undefined;
      const peek = hubKindOf(resource)?.userWritten ? noteEditTimes : undefined;
      return new Informer(hub, resource, { indexes, labelSelector, peek });
    });
  }

  /** Loads, then follows the hub until the signal. Failures show in `stale`. */
  async start(signal: AbortSignal): Promise<void> {
    // Each watch listens to the signal, and Node warns of a leak beyond ten listeners.
    setMaxListeners(0, signal);
    await Promise.all(TABLE_NAMES.map((name) => this.state[name].start(signal)));
  }

  /** Loads once, for a command that then ends. */
  async load(): Promise<void> {
    await Promise.all(TABLE_NAMES.map((name) => this.state[name].load()));
  }

  /** Only then does a missing object mean that there is none. */
  get fresh(): boolean {
    return TABLE_NAMES.every((name) => this.state[name].fresh);
  }

  get stale(): StaleKind[] {
    return TABLE_NAMES.flatMap((table) => {
      const { fresh, loaded, failure, resource } = this.state[table];
      const notYet = {
        message: "It has not been read yet.",
        status: 0,
        since: new Date().toISOString(),
      };
      return fresh ? [] : [{ ...(failure ?? notYet), table, kind: resource.kind, loaded }];
    });
  }

  /** For code that treats all kinds alike. */
  cache(name: TableName): Informer<KubeObject, string> {
    return this.state[name] as unknown as Informer<KubeObject, string>;
  }

  /** Each of these returns the function that ends the subscription. */
  onChange(listener: (table: TableName) => void): () => void {
    return all(TABLE_NAMES.map((name) => this.state[name].onChange(() => listener(name))));
  }

  onHealthChange(listener: () => void): () => void {
    return all(TABLE_NAMES.map((name) => this.state[name].onHealthChange(listener)));
  }
}

function all(stops: (() => void)[]): () => void {
  return () => stops.forEach((stop) => stop());
}
