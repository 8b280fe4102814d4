import { setMaxListeners } from "node:events";
import type { KubeClient } from "@/lib/kube/client";
import { Informer, type ReadFailure } from "@/lib/kube/informer";
import { ImageInspector } from "@/lib/kube/registry/inspector";
import { noteEditTimes } from "@/lib/model/edit-times";
import {
  type IndexOf,
  type RowOf,
  TABLE_NAMES,
  type TableDefinition,
  type TableName,
  TABLES,
} from "@/lib/model/hub-state";
import {
  foreignKindsOf,
  INSTALL_LEVEL,
  installLevelOf,
  isRestoring,
  OUTDATED_HUB,
} from "@/lib/model/installation";
import { ANNOTATION, LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { KubeObject } from "@/lib/model/object";
import {
  type ActivityRecord,
  activityRecords,
  HUB_NAME,
  hubKindOf,
  hubs,
  managedClusters,
  sharedKinds,
} from "@/lib/model/resources";

export type Caches = { readonly [K in TableName]: Informer<RowOf<K>, IndexOf<K>> };

export interface StaleKind extends ReadFailure {
  table: TableName;
  kind: string;
  /** There is an older state to show. */
  loaded: boolean;
}

/** Some of the hub's kinds, as one process sees them: a cache of each, and how fresh each one is. */
export class HubCaches<Name extends TableName> {
  readonly state: Pick<Caches, Name>;
  /** What registries have told this process. Its controllers, agents and previews share it. */
  readonly images = new ImageInspector();

  constructor(
    readonly hub: KubeClient,
    private readonly tables: readonly Name[],
    /** Resolves to the object that records which kinds are another system's. */
    installation: () => Promise<KubeObject>,
    /** Without one, the whole hub. */
    namespace?: string,
  ) {
    const caches = tables.map((name) => {
      const { resource, indexes } = TABLES[name] as unknown as TableDefinition;
      // Of the hub's Secrets, Berth holds only those that it made.
      const labelSelector = name === "secrets" ? `${LABEL.sealed}=true` : undefined;
      const peek = hubKindOf(resource)?.userWritten ? noteEditTimes : undefined;
      const isForeign = sharedKinds.some((kind) => kind === resource)
        ? async () => foreignKindsOf(await installation()).includes(resource.kind)
        : undefined;
      const options = { namespace, indexes, labelSelector, peek, isForeign };
      return [name, new Informer(hub, resource, options)];
    });
    this.state = Object.fromEntries(caches) as Pick<Caches, Name>;
  }

  /** Loads, then follows the hub until the signal. Failures show in `stale`. */
  async start(signal: AbortSignal): Promise<void> {
    // Each watch listens to the signal, and Node warns of a leak beyond ten listeners.
    setMaxListeners(0, signal);
    await Promise.all(this.tables.map((name) => this.cache(name).start(signal)));
  }

  /** Loads once, for a command that then ends. */
  async load(): Promise<void> {
    await Promise.all(this.tables.map((name) => this.cache(name).load()));
  }

  /** Only then does a missing object mean that there is none. */
  get fresh(): boolean {
    return this.tables.every((name) => this.cache(name).fresh);
  }

  get stale(): StaleKind[] {
    return this.tables.flatMap((table) => {
      const { fresh, loaded, failure, resource } = this.cache(table);
      const notYet = {
        message: "It has not been read yet.",
        status: 0,
        since: new Date().toISOString(),
      };
      return fresh ? [] : [{ ...(failure ?? notYet), table, kind: resource.kind, loaded }];
    });
  }

  /** For code that treats all kinds alike. */
  cache(name: Name): Informer<KubeObject, string> {
    return this.state[name] as unknown as Informer<KubeObject, string>;
  }

  /** Each of these returns the function that ends the subscription. */
  onChange(listener: (table: Name) => void): () => void {
    return all(this.tables.map((name) => this.cache(name).onChange(() => listener(name))));
  }

  onHealthChange(listener: () => void): () => void {
    return all(this.tables.map((name) => this.cache(name).onHealthChange(listener)));
  }
}

export async function installationOf(hub: KubeClient): Promise<KubeObject> {
  const stored = await hub.get(hubs, { name: HUB_NAME });
  if (stored && installLevelOf(stored) >= INSTALL_LEVEL) return stored;
  throw new Error(stored ? OUTDATED_HUB : 'The hub has no Hub object. Run "berth install".');
}

/** The whole hub. */
export class Fleet extends HubCaches<TableName> {
  /** No decision needs the log, so it has no part in `fresh`, and commands do not load it. */
  readonly activity: Informer<ActivityRecord, "source">;

  /** Where several processes compete to run the controllers. */
  election?: { readonly holds: boolean };
  private readonly resyncs = new Set<() => void>();
  /** From the first sight of a restore until every cache has all that it wrote. */
  private restore?: object;

  constructor(hub: KubeClient) {
    super(hub, TABLE_NAMES, () => installationOf(hub));
    this.state.hubs.onChange((now) => {
      if (isRestoring(now)) this.restore = {};
      else if (now && this.restore) void this.endRestore(this.restore);
    });
    this.activity = new Informer(hub, activityRecords, {
      namespace: RESERVED_NAMESPACE,
      indexes: { source: ({ spec }) => spec.entries.map(({ source }) => source) },
    });
  }

  override async start(signal: AbortSignal): Promise<void> {
    await Promise.all([super.start(signal), this.activity.start(signal)]);
  }

  /** Controllers decide nothing on half a hub, or while another process may be leading. */
  override get fresh(): boolean {
    return super.fresh && !this.restore && (this.election?.holds ?? true);
  }

  override onHealthChange(listener: () => void): () => void {
    this.resyncs.add(listener);
    return all([super.onHealthChange(listener), () => this.resyncs.delete(listener)]);
  }

  /** For when `fresh` has changed though no cache has. */
  resync(): void {
    for (const listener of this.resyncs) listener();
  }

  private async endRestore(restore: object): Promise<void> {
    try {
      await Promise.all(TABLE_NAMES.map((name) => this.cache(name).catchUp()));
    } catch {
      return void setTimeout(() => void this.endRestore(restore), 1000).unref();
    }
    if (this.restore !== restore) return;
    this.restore = undefined;
    this.resync();
  }
}

/** All that a Pull agent's credential may read, and only in its cluster's namespace. */
export const AGENT_TABLES = [
  "clusters",
  "inventories",
  "descriptions",
  "secrets",
  "releases",
  "works",
] as const;

export type AgentCaches = Pick<Caches, (typeof AGENT_TABLES)[number]>;

/** One cluster's namespace of the hub. */
export class ClusterCaches extends HubCaches<keyof AgentCaches> {
  constructor(
    hub: KubeClient,
    readonly namespace: string,
  ) {
    const installation = async (): Promise<KubeObject> => {
      const [cluster] = (await hub.list(managedClusters, { namespace })).items;
      if (cluster?.metadata.annotations?.[ANNOTATION.hubId]) return cluster;
      throw new Error(`berth serve has not taken up a Pull cluster in the namespace ${namespace}.`);
    };
    super(hub, AGENT_TABLES, installation, namespace);
  }
}

/** The hub as an agent sees it: a Fleet in Push mode, and one namespace of it in Pull mode. */
export interface AgentView extends Pick<Fleet, "hub" | "images" | "fresh" | "onHealthChange"> {
  readonly state: AgentCaches;
}

function all(stops: (() => void)[]): () => void {
  return () => stops.forEach((stop) => stop());
}
