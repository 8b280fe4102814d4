import type { Feed, Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/revisions";
import { holdsExactly } from "@/lib/engine/delivery/descriptions";
import { maskOverride } from "@/lib/engine/diff/mask";
import { secretsSince, unrestorable, writesToRollBack } from "@/lib/engine/intent/rollback";
import { changesHub, type HubWrite } from "@/lib/engine/intent/writes";
import type { Plan } from "@/lib/engine/plan";
import { snapshotIn } from "@/lib/engine/rollout/past";
import { isUnfinished, policiesFor } from "@/lib/engine/rollout/policy";
import { type Recorded, recordedIn } from "@/lib/engine/rollout/released";
import { revisionAt, revisionsOf } from "@/lib/engine/rollout/revision";
import type { ClusterStanding } from "@/lib/engine/standing";
import { groupBy } from "@/lib/model/collections";
import { canonicalJson } from "@/lib/model/digest";
import { describe, feedKey, feedOf, pickFeed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { APPS } from "@/lib/model/kinds/define";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { type AnyObject, keyOf, parseKey } from "@/lib/model/object";
import { type SubscriptionRevision, subscriptions } from "@/lib/model/resources";
import { toYaml } from "@/lib/model/yaml-write";
import { contentOf } from "./approvals";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { visibleState } from "./hub-view";
import { some } from "./lists";
import { shownFeed } from "./shown";
import { judge, subscriptionAt } from "./standings";

const SHOWN = { inRow: 20, inDiff: 200 };

export function listRevisions(
  { fleet }: Context,
  app: Named,
): OutputOf<typeof contract.listRevisions> {
  const state = visibleState(fleet);
  const { plan, standing } = judge(state, subscriptionAt(state, app));
  const running = groupBy(standing.clusters, (each) => `${revisionOn(state, plan, each)}`);
  const revisions = revisionsOf(state, plan.key).map((revision, place, all) => {
    const { sequence, cause, restores, author } = revision.spec;
    const previous = all[place - 1];
    const changed = previous ? differences(state, previous, revision) : [];
    return {
      sequence,
      cause,
      restores,
      author,
      object: feedOf(revision),
      created: revision.metadata.creationTimestamp,
      previous: previous?.spec.sequence,
      changed: some(changed, SHOWN.inRow, ({ object }) => object),
      clusters: running.get(`${sequence}`)?.length ?? 0,
    };
  });
  return { revisions: revisions.reverse() };
}

/** A Description keeps its number through revisions that change nothing for its cluster. */
export function revisionOn(
  state: HubState,
  { key, revision, rollout }: Plan,
  { target, delivery }: Pick<ClusterStanding, "target" | "delivery">,
): number | undefined {
  const named = delivery?.parts[0].sources.revision;
  if (!delivery || !named || !target?.objects || !holdsExactly(delivery, target.objects))
    return named;
  const limit = target.isBehind ? rollout?.status.stable : revision?.object.spec.sequence;
  return Math.max(named, revisionAt(state, key, named, limit ?? named)?.spec.sequence ?? named);
}

export function revisionNumbered(
  state: HubState,
  app: Named,
  sequence: number,
): SubscriptionRevision {
  const key = keyOf(subscriptionAt(state, app).metadata);
  const revision = revisionsOf(state, key).find(({ spec }) => spec.sequence === sequence);
  return found(revision, `Revision ${sequence} of ${key}`);
}

/** The one before the latest. Under a policy, it passes over those that never reached every cluster. */
export function fallbackOf(
  state: HubState,
  subscription: string,
): SubscriptionRevision | undefined {
  const history = revisionsOf(state, subscription);
  const [policy] = policiesFor(state, subscription);
  const { revision, stable: earlier } = policy?.status ?? {};
  const isOvertaken = policy && !isUnfinished(policy) && revision !== history.at(-1)?.spec.sequence;
  const stable = isOvertaken ? revision : earlier;
  // An upgrade's revision is the same as the one before it.
  const previous = history.at(history.at(-1)?.spec.cause === "Upgrade" ? -3 : -2);
  return history.find(({ spec }) => spec.sequence === stable) ?? previous;
}

export function rollbackWrites(state: HubState, subjects: Feed[]): HubWrite[] {
  const [subject] = subjects;
  if (subject?.kind !== "SubscriptionRevision" || subjects.length > 1)
    throw refusal("BadRequest", "A rollback names one SubscriptionRevision.");
  const target = found(state.subscriptionRevisions.get(keyOf(subject)), describe(subject));
  const why = unrestorable(state, target);
  if (why) throw refusal("BadRequest", why);
  const app = { namespace: subject.namespace, name: target.spec.subscription };
  const writes = writesToRollBack(state, subscriptionAt(state, app), target);
  // To report success would tell an operator that bad values are gone.
  const [remaining] = writes.some(changesHub) ? [] : secretsSince(state, target);
  if (remaining) throw refusal("BadRequest", `A rollback would change nothing. ${remaining}`);
  return writes;
}

export function compareRevisions(
  { fleet }: Context,
  { from, to, ...app }: InputOf<typeof contract.compareRevisions>,
): OutputOf<typeof contract.compareRevisions> {
  const state = visibleState(fleet);
  const before = from === undefined ? undefined : revisionNumbered(state, app, from);
  const after = revisionNumbered(state, app, to);
  const unrecorded = [before, after].find((each) => each && !each.spec.overrides)?.spec.sequence;
  return {
    changes: some(differences(state, before, after), SHOWN.inDiff, ({ object, old, next }) => ({
      object,
      before: old?.text(),
      after: next?.text(old),
    })),
    note: unrecorded
      ? `Revision ${unrecorded} has no record of overrides, so they are left out.`
      : undefined,
  };
}

/** One thing that a revision holds. Its text is made only for a diff. */
interface Piece {
  object: Feed;
  id: string;
  content?: unknown;
  /** Given the piece before it, it shows which hidden values differ. */
  text(before?: Piece): string;
}

function differences(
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
