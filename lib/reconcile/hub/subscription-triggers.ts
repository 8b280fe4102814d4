import { subscriptionsUnder } from "@/lib/engine/grants";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { inTurn, shortOfRoom } from "@/lib/engine/placement/turns";
import type { Caches } from "@/lib/fleet/fleet";
import type { Informer } from "@/lib/kube/informer";
import { readPart } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { type Feed, feedKey, feedOf, isKubeObject } from "@/lib/model/feed";
import { reserved } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { keyOf, type KubeObject } from "@/lib/model/object";
import type { ManagedCluster, OverrideRevision } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { isBookkeeping } from "./status-change";

type Wake = (subscription: string) => void;

/**
 * Tells which Subscriptions each change on the hub may affect, and no others. News of the kind that
 * a large fleet sends in a stream goes to `gather`, and the rest to `enqueue`.
 */
export function watchForSubscriptions(state: Caches, enqueue: Wake, gather: Wake): void {
  const on = <T extends KubeObject>(
    cache: Pick<Informer<T>, "onChange">,
    affected: (object: T) => (string | undefined)[],
    wake = enqueue,
  ): void => {
    cache.onChange((now, before) => {
      const keys = [now, before].flatMap((object) => (object ? affected(object) : []));
      for (const key of new Set(keys)) if (key) wake(key);
    });
  };
  const users = (feed: Feed | undefined): string[] =>
    feed
      ? state.subscriptions.by("feed", feedKey(feed)).map(({ metadata }) => keyOf(metadata))
      : [];
  const templateUsers = (template: unknown): string[] =>
    isKubeObject(template) ? users(feedOf(template)) : [];
  // A revision also ends the effect of earlier ones, which may have been about another feed.
  const revisionUsers = (revision: OverrideRevision | undefined): string[] => {
    const history = revision
      ? [revision, ...state.overrideRevisions.by("override", overrideKey(revision.spec.override))]
      : [];
    return history.flatMap(({ spec }) => users(spec.content.feed));
  };

  state.subscriptions.onChange((now, before) => {
    const wake = isBookkeeping(now, before) ? gather : enqueue;
    wake(keyOf(((now ?? before) as KubeObject).metadata));
  });
  on(state.grants, (grant) =>
    subscriptionsUnder(state, grant).map(({ metadata }) => keyOf(metadata)),
  );
  on(state.feedInventories, ({ metadata }) => [keyOf(metadata)]);
  on(state.subscriptionRevisions, ({ metadata, spec }) => [
    keyOf({ ...metadata, name: spec.subscription }),
  ]);
  on(state.bases, ({ metadata }) => [metadata.annotations?.[ANNOTATION.subscription]], gather);
  on(state.descriptions, (description) => [readPart(description)?.subscription], gather);
  on(state.manifests, ({ template }) => templateUsers(template));
  on(state.charts, (chart) => users(feedOf(chart)));
  on(state.snapshots, ({ spec }) => users(spec.feed));
  on(state.overrideRevisions, revisionUsers);
  on(state.approvals, ({ spec }) =>
    revisionUsers(state.overrideRevisions.get(reserved(spec.revision))),
  );
  on(state.secrets, ({ metadata }) => [
    ...state.manifests
      .by("secret", metadata.name)
      .flatMap(({ template }) => templateUsers(template)),
    ...state.charts.by("secret", metadata.name).flatMap((chart) => users(feedOf(chart))),
    ...state.overrideRevisions.by("secret", metadata.name).flatMap(revisionUsers),
    ...state.descriptions
      .by("secret", keyOf(metadata))
      .map((description) => readPart(description)?.subscription),
  ]);

  const roomMayHaveAppeared = (): void => {
    for (const { metadata } of shortOfRoom(state)) gather(keyOf(metadata));
  };
  state.inventories.onChange(roomMayHaveAppeared);
  state.inventories.onChange((now, before) => {
    if (sameJson(now?.spec.architectures?.scope, before?.spec.architectures?.scope)) return;
    const cluster = now && state.clusters.get(keyOf(now.metadata));
    if (cluster) concernedWith(state, cluster).forEach(gather);
  });
  // Replicas that were promised and never scheduled give their room back without a new inventory.
  state.descriptions.onChange(
    (now, before) =>
      before && now?.metadata.generation !== before.metadata.generation && roomMayHaveAppeared(),
  );

  state.clusters.onChange((now, before) => {
    // A heartbeat changes nothing that a plan depends on.
    if (now && before && sameJson(clusterOf(now), clusterOf(before))) return;
    for (const cluster of [now, before]) if (cluster) concernedWith(state, cluster).forEach(gather);
  });
}

function concernedWith(state: Caches, stored: ManagedCluster): string[] {
  const { key, labels } = clusterOf(stored);
  const matching = state.subscriptions
    .all()
    .filter(
      ({ spec, status }) =>
        !status?.desiredReleases ||
        spec.subscribers.some(({ clusterAffinity }) => matches(clusterAffinity, labels)),
    );
  return [
    ...matching.sort(inTurn).map(({ metadata }) => keyOf(metadata)),
    ...state.descriptions
      .by("cluster", key)
      .flatMap((description) => readPart(description)?.subscription ?? []),
  ];
}
