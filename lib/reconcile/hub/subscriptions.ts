import {
  deliveriesFor,
  nextChangeOf,
  type Plan,
  planSubscription,
  takesRoom,
} from "@/lib/engine/plan";
import { staged } from "@/lib/engine/rollout/staged";
import { subscriptionKeyOf } from "@/lib/engine/rollout/policy";
import { upcomingRevision } from "@/lib/engine/rollout/revision";
import { feedsInTransit } from "@/lib/engine/rollout/succession";
import { standingOf } from "@/lib/engine/standing";
import { statusOf } from "@/lib/engine/status";
import type { Caches } from "@/lib/fleet/fleet";
import { addFinalizers, putStatus, removeFinalizers } from "@/lib/kube/cached-writes";
import { isKubeError } from "@/lib/kube/errors";
import type { Next } from "@/lib/kube/work-queue";
import { messageOf } from "@/lib/model/errors";
import { feedKey } from "@/lib/model/feed";
import { FINALIZER } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { type Subscription, subscriptions } from "@/lib/model/resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";
import { carryOut, removeRecords } from "./carry-out";
import type { ChartController } from "./charts";
import type { OverrideRecorder } from "./override-recorder";
import { Holds } from "./holds";
import { InspectionController } from "./inspections";
import { recordRollout, watchForRollouts } from "./rollouts";
import { watchForSubscriptions } from "./subscription-triggers";
import { Transits } from "./transits";

/** A run and its status cost in proportion to the app's clusters, so a large app's reports are summed up less often. */
const GATHER_MS_PER_CLUSTER = 0.5;

export function startSubscriptionController(
  runtime: Runtime,
  overrides: OverrideRecorder,
  charts: ChartController,
): void {
  const { state } = runtime.fleet;
  const holds = new Holds(state);
  const transits = new Transits(state, (key) => queue.add(key));
  const inspections = new InspectionController(runtime, (key) => queue.add(key));
  let listeningSince = Date.now();
  const running = new Set<Promise<Next>>();
  const run = (key: string): Promise<Next> => {
    const earlier = [...running];
    const result = reconcile(
      key,
      { ...runtime, overrides, charts, holds, inspections, transits, listeningSince },
      () => Promise.allSettled(earlier),
    ).finally(() => running.delete(result));
    running.add(result);
    return result;
  };
  const queue = queueFor(runtime, "subscriptions", run, {
    concurrency: 8,
    priority: (key) => state.subscriptions.get(key)?.spec.priority ?? 0,
  });
  const restOf = (key: string): number =>
    (state.subscriptions.get(key)?.status?.desiredReleases ?? 0) * GATHER_MS_PER_CLUSTER;
  watchForSubscriptions(
    state,
    (key) => queue.add(key),
    (key) => queue.addWithin(key, restOf(key)),
  );
  watchForRollouts(state, (key) => queue.add(key));
  whenFresh(runtime, () => {
    listeningSince = Date.now();
    for (const { metadata } of state.subscriptions.all()) queue.add(keyOf(metadata));
    for (const policy of state.rolloutPolicies.all()) queue.add(subscriptionKeyOf(policy));
  });
}

interface Parts extends Runtime {
  overrides: OverrideRecorder;
  charts: ChartController;
  holds: Holds;
  inspections: InspectionController;
  transits: Transits;
  /** Since when the hub has been in view without a gap. */
  listeningSince: number;
}

async function reconcile(
  key: string,
  parts: Parts,
  earlierRuns: () => Promise<unknown>,
): Promise<Next> {
  const { fleet, overrides, holds } = parts;
  const { state } = fleet;
  const stored = state.subscriptions.get(key);
  if (!fleet.fresh) return undefined;
  if (!stored) return recordRollout(state, key).then(() => undefined);
  if (holds.isHeld(key)) return { afterMs: await holds.remaining(stored) };
  await holds.lifted(key, async () => {
    await Promise.all(
      [state.manifests, state.charts, state.clusters, state.secrets, state.rolloutPolicies].map(
        (cache) => cache.catchUp(),
      ),
    );
    await overrides.catchUp(stored.spec.feeds.map(feedKey));
  });

  let plan = await planAfresh(stored, parts);
  if (plan && takesRoom(plan)) {
    // Room is promised by writing Descriptions, so those who came first must have written theirs.
    await earlierRuns();
    plan = await planAfresh(stored, parts);
  }
  if (!plan) return undefined;
  plan = staged(
    state,
    plan,
    { now: Date.now(), graceMs: parts.settings.graceMs, floorMs: parts.settings.floorMs },
    parts.listeningSince + parts.settings.graceMs,
  );
  for (const { feed, key: found } of plan.found)
    if (plan.warnings.some(({ feed, lookup }) => lookup && feed === found))
      parts.charts.notify(feed);
  parts.inspections.note(key, plan.questions ?? []);
  const inTransit = feedsInTransit(state, plan);
  parts.transits.wait(key, inTransit);

  const subscription = await addFinalizers(state.subscriptions, stored, FINALIZER);
  const failure = await carryOut(state, plan, inTransit).then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
  if (isKubeError(failure?.error, 0, 409)) throw failure.error;

  const done = { ...plan, deliveries: deliveriesFor(state, key), problems: [...plan.problems] };
  if (failure)
    done.problems.push({
      code: "HubRefused",
      message: `The hub refused a write: ${messageOf(failure.error)}`,
    });
  if (subscription.metadata.deletionTimestamp && !failure && done.deliveries.size === 0) {
    return finishDeletion(state, subscription);
  }
  await putStatus(
    state.subscriptions,
    subscription,
    statusOf(done, standingOf(state, done), Date.now()),
  );
  if (failure) throw failure.error;

  const until = nextChangeOf(plan);
  return until < Infinity ? { afterMs: until - Date.now() } : undefined;
}

/**
 * Undefined while the caches are stale, since what is missing from them is then unknown; and if the
 * Subscription has been held or edited meanwhile, which brings a run of its own.
 */
async function planAfresh(subscription: Subscription, parts: Parts): Promise<Plan | undefined> {
  const { fleet, settings, holds } = parts;
  const key = keyOf(subscription.metadata);
  const isOutdated = (): boolean =>
    holds.isHeld(key) ||
    fleet.state.subscriptions.get(key)?.metadata.generation !== subscription.metadata.generation;
  /** The revision for which the caches have caught up, and whether that took in the overrides. */
  let caughtUp: { name?: string; withOverrides: boolean } = { withOverrides: true };
  while (fleet.fresh && !isOutdated()) {
    const timing = { now: Date.now(), graceMs: settings.graceMs, floorMs: settings.floorMs };
    // This much is known without a plan, which would have to be made again after catching up.
    const revision = upcomingRevision(fleet.state, subscription, timing.now);
    const name = revision?.object.metadata.name;
    const isKnown = name === caughtUp.name;
    if (revision?.isNew && !isKnown) {
      // A waiting override never rides with another override.
      caughtUp = { name, withOverrides: revision.object.spec.cause !== "OverrideUpdate" };
    } else {
      const plan = planSubscription(fleet.state, subscription, timing);
      if ((isKnown && caughtUp.withOverrides) || !placesAnew(plan)) return plan;
      caughtUp = { name, withOverrides: true };
    }
    if (!(await catchUp(subscription, parts, caughtUp.withOverrides))) return undefined;
  }
  return undefined;
}

/** Brings in all that was written before a change, and has a say in what it ships. False if the Subscription is gone. */
async function catchUp(
  { metadata, spec }: Subscription,
  { fleet, overrides }: Parts,
  withOverrides: boolean,
): Promise<boolean> {
  const [latest] = await Promise.all([
    fleet.hub.get(subscriptions, metadata),
    withOverrides ? overrides.catchUp(spec.feeds.map(feedKey)) : overrides.catchUpDecisions(),
    // A policy that was written just before the change must stage it.
    fleet.state.rolloutPolicies.catchUpIn(metadata.namespace ?? ""),
  ]);
  if (latest) fleet.state.subscriptions.observe(latest);
  return latest !== undefined;
}

/** Waiting overrides ship with a newly placed object. */
function placesAnew({ targets, deliveries }: Plan): boolean {
  return targets.some(
    ({ cluster, objects }) => objects && deliveries.get(cluster.key)?.removing !== false,
  );
}

async function finishDeletion(state: Caches, subscription: Subscription): Promise<undefined> {
  if (!subscription.metadata.finalizers?.includes(FINALIZER)) return;
  await removeRecords(state, keyOf(subscription.metadata));
  await removeFinalizers(state.subscriptions, subscription, FINALIZER);
}
