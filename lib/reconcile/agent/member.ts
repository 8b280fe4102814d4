import { tracesOf } from "@/lib/engine/delivery/managed-fields";
import { entryKey } from "@/lib/engine/delivery/ownership";
import type { KubeClient } from "@/lib/kube/client";
import { Discovery } from "@/lib/kube/discovery";
import { Informer } from "@/lib/kube/informer";
import { scopeWithin } from "@/lib/kube/scope";
import { oncePerObject } from "@/lib/model/collections";
import { namespaces, nodes } from "@/lib/model/core-resources";
import { type Feed, objectIdentity } from "@/lib/model/feed";
import { LABEL } from "@/lib/model/labels";
import {
  type AnyObject,
  type ObjectMeta,
  type ObjectName,
  type Resource,
  splitApiVersion,
} from "@/lib/model/object";
import {
  type AppliedManifestWork,
  appliedManifestWorks,
  type AppliedResource,
} from "@/lib/model/resources";
import { KeyedLock } from "../keyed-lock";
import { Autoscalers } from "./autoscalers";
import { Causes } from "./causes";
import { JobEndings } from "./job-endings";
import { SingleWatches } from "./single-watches";

/** On an inventory: what it lists until it has a status. */
export const FIRST_LIST = "berth.dev/first-resources";

const firstListOf = oncePerObject(
  ({ annotations }: ObjectMeta) =>
    JSON.parse(annotations?.[FIRST_LIST] ?? "[]") as AppliedResource[],
);

export function entriesOf(work: AppliedManifestWork | undefined): AppliedResource[] {
  if (!work) return [];
  return work.status ? (work.status.appliedResources ?? []) : firstListOf(work.metadata);
}

export function entryFor(
  { apiVersion, kind, plural, namespaced }: Resource,
  { namespace = "", name }: ObjectName,
): AppliedResource {
  const { group, version } = splitApiVersion(apiVersion);
  return { group, version, resource: plural, kind, namespace: namespaced ? namespace : "", name };
}

export function feedFor({ group, version, kind = "", namespace, name }: AppliedResource): Feed {
  return {
    apiVersion: group ? `${group}/${version}` : version,
    kind,
    namespace: namespace || undefined,
    name,
  };
}

/** An agent's view of its cluster: the inventories, and the objects that Berth delivered. */
export class Member {
  readonly discovery: Discovery;
  readonly inventories: Informer<AppliedManifestWork, "entry" | "identity">;
  /** The Reporter starts these two, and `causes.pods`. */
  readonly nodes: Informer<AnyObject>;
  readonly namespaces: Informer<AnyObject>;
  readonly autoscalers: Autoscalers;
  readonly causes: Causes;
  readonly singles: SingleWatches;
  readonly endings = new JobEndings();
  /** By entry key. Works may share an object, and must take turns to change it. */
  readonly lock = new KeyedLock();
  /** Resolves once new pods would meet the member's node policies, these just applied among them. */
  heed: (applied: AnyObject[]) => Promise<unknown> = () => Promise.resolve();
  /** By inventory: the entries that a Ledger has yet to save. */
  readonly unsaved = new Map<string, { uid?: string; entries: Map<string, AppliedResource> }>();
  private readonly newsListeners: ((identity: string) => void)[] = [];
  private readonly watches = new Map<string, Promise<Informer<AnyObject>>>();

  constructor(
    readonly client: KubeClient,
    private readonly signal: AbortSignal,
    /** Called with the name of each inventory that lists an object that has changed. */
    private readonly onChange: (inventory: string) => void,
  ) {
    this.discovery = new Discovery(client);
    this.nodes = new Informer(client, nodes);
    this.namespaces = new Informer(client, namespaces);
    this.inventories = new Informer(client, appliedManifestWorks, {
      indexes: {
        entry: (work) => entriesOf(work).map(entryKey),
        identity: (work) => entriesOf(work).map((entry) => objectIdentity(feedFor(entry))),
      },
    });
    const onNews = (identity: string): void => {
      for (const work of this.inventories.by("identity", identity)) onChange(work.metadata.name);
      for (const listener of this.newsListeners) listener(identity);
    };
    this.autoscalers = new Autoscalers(client, signal, onNews);
    this.causes = new Causes(client, signal, onNews);
    this.singles = new SingleWatches(client, signal, onChange);
    this.inventories.onChange((now, before) => !now && before && onChange(before.metadata.name));
  }

  /** Whether a change on the member can concern the work with this inventory. */
  isFollowing(inventory: string): boolean {
    return this.inventories.get(inventory) !== undefined || this.singles.has(inventory);
  }

  /** Tells of each object, by its identity, whose autoscaler, pods or warnings have changed. */
  onNews(listener: (identity: string) => void): void {
    this.newsListeners.push(listener);
  }

  /** The delivered objects of one kind. The first call starts their watch. */
  async delivered(resource: Resource): Promise<Informer<AnyObject>> {
    const key = `${resource.apiVersion}/${resource.plural}`;
    const watch = this.watches.get(key) ?? this.watch(key, resource);
    this.watches.set(key, watch);
    return (await watch).orThrow();
  }

  private async watch(key: string, resource: Resource): Promise<Informer<AnyObject>> {
    const informer = new Informer(this.client, resource, {
      labelSelector: `${LABEL.delivered}=true`,
      peek: ({ metadata }) => tracesOf(metadata),
      trim: withoutData,
    });
    const stop = scopeWithin(this.signal);
    informer.onHealthChange(() => {
      if (informer.failure?.status !== 404) return;
      // Its CRD is gone.
      stop.abort();
      this.watches.delete(key);
      this.discovery.forget(resource.apiVersion);
    });
    informer.onChange(this.endings.note);
    informer.onChange((now, before) => {
      const { metadata } = now ?? before ?? { metadata: { name: "" } };
      for (const work of this.inventories.by("entry", entryKey(entryFor(resource, metadata))))
        this.onChange(work.metadata.name);
    });
    await informer.start(stop.signal);
    return informer;
  }
}

/** Health needs none of it, and a Secret's should not linger in memory. */
function withoutData({ data, binaryData, ...object }: AnyObject): AnyObject {
  return object as AnyObject;
}
