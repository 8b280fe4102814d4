import type { Feed } from "@/lib/contract/common";
import { maskOverride } from "@/lib/engine/diff/mask";
import { snapshotIn } from "@/lib/engine/rollout/past";
import { type Recorded, recordedIn } from "@/lib/engine/rollout/released";
import { groupBy } from "@/lib/model/collections";
import { canonicalJson } from "@/lib/model/digest";
import { feedKey, pickFeed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { APPS } from "@/lib/model/kinds/define";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { type AnyObject, parseKey } from "@/lib/model/object";
import { type SubscriptionRevision, subscriptions } from "@/lib/model/resources";
import { toYaml } from "@/lib/model/yaml-write";
import { contentOf } from "./override-revisions";
import { shownFeed } from "./shown";

/** One thing that a revision holds. Its text is made only for a diff. */
export interface Piece {
  object: Feed;
  id: string;
  content?: unknown;
  /** Given the piece before it, it shows which hidden values differ. */
  text(before?: Piece): string;
}

export function differences(
  state: HubState,
  before: SubscriptionRevision | undefined,
  after: SubscriptionRevision,
): { object: Feed; old?: Piece; next?: Piece }[] {
  const withOverrides = Boolean(after.spec.overrides && (!before || before.spec.overrides));
  const [olds, nexts] = [before, after].map((revision) => {
    const pieces = revision ? piecesOf(state, revision, withOverrides) : [];
    return new Map(pieces.map((piece) => [feedKey(piece.object), piece]));
  }) as [Map<string, Piece>, Map<string, Piece>];
  return [...new Map([...olds, ...nexts])]
    .map(([key, { object }]) => ({ object, old: olds.get(key), next: nexts.get(key) }))
    .filter(({ old, next }) => old?.id !== next?.id);
}

function piecesOf(
  state: HubState,
  { metadata, spec }: SubscriptionRevision,
  withOverrides: boolean,
): Piece[] {
  const own: Piece = {
    object: pickFeed({ ...subscriptions, namespace: metadata.namespace, name: spec.subscription }),
    id: canonicalJson(spec.content),
    text: () => toYaml({ spec: spec.content }),
  };
  const overrides = groupBy(
    recordedIn(state, withOverrides ? spec.overrides : []),
    ({ revision }) => overrideKey(revision.spec.override),
  );
  return [
    own,
    ...spec.feeds.map((feed) => feedPiece(state, feed, withOverrides)),
    ...[...overrides.values()].map((recorded) => overridePiece(state, recorded)),
  ];
}

/** `withSecrets`: both revisions are recent enough to record a chart's secret values. */
function feedPiece(
  state: HubState,
  feed: SubscriptionRevision["spec"]["feeds"][number],
  withSecrets: boolean,
): Piece {
  const snapshot = snapshotIn(state, feed);
  const sealed = withSecrets ? feed.sealed : undefined;
  const annotations = { ...snapshot?.metadata.annotations, [ANNOTATION.secretRef]: sealed ?? "" };
  const content =
    snapshot && sealed
      ? { ...snapshot, metadata: { ...snapshot.metadata, annotations } }
      : snapshot;
  return {
    object: pickFeed(feed),
    id: `${feed.snapshot} ${sealed}`,
    content,
    text: (before) =>
      content
        ? shownFeed(state, RESERVED_NAMESPACE, content, before?.content as AnyObject | undefined)
        : `# The snapshot ${feed.snapshot} is not on the hub.\n`,
  };
}

function overridePiece(state: HubState, recorded: [Recorded, ...Recorded[]]): Piece {
  const content = contentOf(state, recorded.at(-1)?.revision);
  return {
    object: pickFeed({ apiVersion: APPS, ...recorded[0].revision.spec.override }),
    id: canonicalJson(
      recorded.map(({ entry, revision: { spec } }) => [
        entry.clusters,
        spec.content,
        spec.secretRef,
        spec.deleted,
      ]),
    ),
    content,
    text: (before) =>
      recorded
        .map(({ entry, revision }) => {
          const spec = contentOf(state, revision);
          return toYaml({
            onlyFor: entry.clusters?.map((key) => parseKey(key).name),
            ...(spec
              ? { spec: maskOverride(spec, before?.content as typeof spec | undefined) }
              : { deleted: true }),
          });
        })
        .join("---\n"),
  };
}
