import type { Feed, Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/revisions";
import { holdsExactly } from "@/lib/engine/delivery/descriptions";
import { secretsSince, unrestorable, writesToRollBack } from "@/lib/engine/intent/rollback";
import { changesHub, type HubWrite } from "@/lib/engine/intent/writes";
import type { Plan } from "@/lib/engine/plan";
import { isUnfinished, policiesFor } from "@/lib/engine/rollout/policy";
import { findRevision, revisionAt, revisionsOf } from "@/lib/engine/rollout/revision";
import type { ClusterStanding } from "@/lib/engine/standing";
import { groupBy } from "@/lib/model/collections";
import { describe, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import type { SubscriptionRevision } from "@/lib/model/resources";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { visibleState } from "./hub-view";
import { some } from "./lists";
import { subscriptionAt } from "./lookups";
import { differences } from "./revision-differences";
import { judge } from "./standings";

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
  const revision = findRevision(state, key, sequence);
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
