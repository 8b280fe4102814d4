import { clusterTestOf, grantOver } from "@/lib/engine/grants";
import { clusterOf } from "@/lib/engine/placement/cluster";
import type { Fleet } from "@/lib/fleet/fleet";
import type { Informer, Listener } from "@/lib/kube/informer";
import { remember } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { type Feed, feedOf, isKubeObject } from "@/lib/model/feed";
import { covers, type Terms } from "@/lib/model/grant";
import {
  type HubState,
  perTable,
  reserved,
  type RowOf,
  type TableName,
} from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf, type KubeObject, parseKey } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";

/**
 * Which rows of each kind some teams may read. "ByKey": plans look these up, no answer holds one, and
 * so none is listed.
 */
type Sight = { [K in TableName]: ((row: RowOf<K>) => boolean) | "ByKey" };

function sightOf(state: HubState, teams: Terms[]): Sight {
  const namespaces = new Set(teams.map(({ team }) => team));
  const isInside = ({ metadata }: KubeObject): boolean => namespaces.has(metadata.namespace ?? "");
  const isDelivery = ({ metadata }: KubeObject): boolean =>
    namespaces.has(parseKey(metadata.annotations?.[ANNOTATION.subscription] ?? "").namespace ?? "");
  const isCovered = (feed: Feed | undefined): boolean =>
    feed !== undefined && teams.some((terms) => covers(terms, feed));

  const tests = teams.flatMap(({ team }) => clusterTestOf(grantOver(state, team)) ?? []);
  let occupied: Set<string | undefined> | undefined;
  // A cluster that has dropped out of the Grant runs the team's apps until they are removed.
  const isOccupied = (key: string): boolean =>
    (occupied ??= new Set(
      state.subscriptions
        .all()
        .filter(isInside)
        .flatMap(({ metadata }) => state.descriptions.by("subscription", keyOf(metadata)))
        .map((description) => readPart(description)?.cluster),
    )).has(key);
  const isUsable = (cluster: ManagedCluster | undefined): boolean =>
    cluster !== undefined &&
    (tests.some((test) => test(clusterOf(cluster))) || isOccupied(keyOf(cluster.metadata)));

  return {
    hubs: () => true,
    grants: isInside,
    clusters: isUsable,
    inventories: ({ metadata }) => isUsable(state.clusters.get(keyOf(metadata))),
    subscriptions: isInside,
    subscriptionRevisions: isInside,
    rolloutPolicies: isInside,
    rolloutActions: isInside,
    feedInventories: isInside,
    charts: isInside,
    manifests: ({ template }) => isKubeObject(template) && isCovered(feedOf(template)),
    snapshots: ({ spec }) => isCovered(spec.feed),
    globalizations: ({ spec }) => isCovered(spec.feed),
    localizations: ({ spec }) => isCovered(spec.feed),
    overrideRevisions: ({ spec }) => isCovered(spec.content.feed),
    approvals: ({ spec }) =>
      spec.stage
        ? namespaces.has(parseKey(spec.revision).namespace ?? "")
        : isCovered(state.overrideRevisions.get(reserved(spec.revision))?.spec.content.feed),
    bases: isDelivery,
    descriptions: isDelivery,
    releases: isDelivery,
    works: () => false,
    inspections: "ByKey",
    secrets: "ByKey",
  };
}

type Cache = Informer<KubeObject, string>;

/** A cache makes one of these anew after each change, so what is kept in it is never out of date. */
const newMemos = (): WeakMap<object, Map<unknown, unknown>> => new WeakMap();

/** The cache itself, less the rows that are not to be seen. Writes that it is told of reach the real one. */
function narrowed(cache: Cache, sight: ((row: KubeObject) => boolean) | "ByKey"): Cache {
  const sees = sight === "ByKey" ? () => false : sight;
  const seen = (row: KubeObject | undefined): KubeObject | undefined =>
    row && sees(row) ? row : undefined;
  const reads = {
    get: (key: string) => (sight === "ByKey" ? cache.get(key) : seen(cache.get(key))),
    all: () => cache.all().filter(sees),
    // Other teams' apps take up room too. Only numbers come of this index.
    by: (index: string, value: string) =>
      index === "load" ? cache.by(index, value) : cache.by(index, value).filter(sees),
    derived(compute: (all: KubeObject[]) => unknown): unknown {
      const memos = cache.derived(newMemos);
      const memo = memos.get(reads) ?? new Map<unknown, unknown>();
      memos.set(reads, memo);
      return remember(memo, compute, () => compute(reads.all()));
    },
    onChange: (listener: Listener<KubeObject>) =>
      cache.onChange((now, before) => {
        if (seen(now) || seen(before)) listener(seen(now), seen(before));
      }),
  };
  return new Proxy(cache, {
    get(target, name) {
      if (Object.hasOwn(reads, name)) return reads[name as keyof typeof reads];
      const value: unknown = Reflect.get(target, name);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

/**
 * The hub as some teams may read it. Use cases are handed this in place of the whole, so none of them
 * has to check. It copies nothing and watches nothing, and is made anew for each request.
 */
export function teamView(fleet: Fleet, teams: Terms[]): Fleet {
  const sight = sightOf(fleet.state, teams);
  const state = perTable((_, name) =>
    narrowed(fleet.cache(name), sight[name] as Parameters<typeof narrowed>[1]),
  );
  return Object.create(fleet, { state: { value: state } }) as Fleet;
}
