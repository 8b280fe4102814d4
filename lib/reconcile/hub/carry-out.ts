import pLimit from "p-limit";
import {
  baseFor,
  type Content,
  descriptionsFor,
  feedInventoryFor,
  holdsExactly,
  revivesReport,
} from "@/lib/engine/delivery/descriptions";
import { notePlacements } from "@/lib/engine/overrides/placements";
import { type Cluster, clusterOf } from "@/lib/engine/placement/cluster";
import { type Plan, removalsOf, type Target } from "@/lib/engine/plan";
import { expiredSubscriptionRevisions } from "@/lib/engine/retention";
import { keepingReplicas, planHandover } from "@/lib/engine/rollout/handover";
import { pauseOn } from "@/lib/engine/rollout/pause";
import { numberFor } from "@/lib/engine/rollout/revision";
import { keepingInTransit } from "@/lib/engine/rollout/succession";
import type { Caches } from "@/lib/fleet/fleet";
import { createOnce, patchMetadata, put, putStatus, remove } from "@/lib/kube/cached-writes";
import { groupBy } from "@/lib/model/collections";
import { type Delivery, deliveryKey } from "@/lib/model/description";
import { ANNOTATION } from "@/lib/model/labels";
import { baseName } from "@/lib/model/names";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { recordRollout, removeRevision } from "./rollouts";

const PARALLEL_CLUSTERS = 16;

/**
 * Writes a plan to the hub. Whatever is referred to is written before what refers to it, so the
 * process may die between any two writes. One cluster's failure stops no other.
 */
export async function carryOut(state: Caches, plan: Plan, inTransit: Set<string>): Promise<void> {
  const paused = isPaused(plan.subscription);
  if (paused) await markDescriptions(state, plan, true);
  // Also during a pause: which overrides ride along is settled by the edit, not by the resume.
  await storeRevision(state, plan);
  await recordRollout(state, plan.key, plan);
  const targets = plan.targets.filter(({ cluster }) => !pauseOn(state, plan, cluster.key));
  for (const revision of notePlacements(state, { ...plan, targets }, Date.now()))
    await putStatus(state.overrideRevisions, { ...revision, status: undefined }, revision.status);
  const { giving } = planHandover(plan);
  const goes = ({ cluster, objects }: Delivery): boolean =>
    !state.clusters.get(cluster) ||
    !(
      pauseOn(state, plan, cluster) ||
      giving.has(cluster) ||
      [...inTransit].some((feed) => objects.has(feed))
    );
  const limit = pLimit(PARALLEL_CLUSTERS);
  const deliverTo = (target: Target): Promise<void> =>
    limit(() => deliver(state, plan, target, { giving, inTransit }));
  const byNeed = groupBy(targets, (target) => (hasItsObjects(plan, target) ? "check" : "write"));
  const outcomes = await Promise.allSettled([
    ...(byNeed.get("write") ?? []).map(deliverTo),
    ...removalsOf(plan)
      .filter(goes)
      .map((delivery) => limit(() => withdraw(state, plan, delivery))),
    storeInventory(state, plan),
  ]);
  // Afterwards, so that a change to one cluster does not wait for a look at all the others.
  outcomes.push(...(await Promise.allSettled((byNeed.get("check") ?? []).map(deliverTo))));
  // Last, or an agent would first repair drift towards the content that is being replaced.
  if (!paused) await markDescriptions(state, plan, false);
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;

  await removeEmptyBases(state, plan);
  for (const old of expiredSubscriptionRevisions(state, plan.key)) await removeRevision(state, old);
}

function hasItsObjects({ deliveries }: Plan, { cluster, objects }: Target): boolean {
  const delivery = deliveries.get(cluster.key);
  return Boolean(delivery && objects && holdsExactly(delivery, objects));
}

/** An agent cannot read Subscriptions, so it learns of a pause from their Descriptions. */
async function markDescriptions(state: Caches, { key }: Plan, paused: boolean): Promise<void> {
  const annotations = { [ANNOTATION.paused]: paused ? "true" : null };
  await pLimit(PARALLEL_CLUSTERS).map(
    state.descriptions.by("subscription", key).filter((each) => isPaused(each) !== paused),
    (description) => patchMetadata(state.descriptions, description, { annotations }),
  );
}

async function storeRevision(state: Caches, { revision, found }: Plan): Promise<void> {
  if (!revision) return;
  await Promise.all([
    ...found.map(async ({ secret, snapshot }) => {
      if (secret) await createOnce(state.secrets, secret);
      await createOnce(state.snapshots, snapshot);
    }),
    // The riders go first: once the revision exists, the update no longer looks new.
    ...revision.riders.map((rider) =>
      putStatus(state.overrideRevisions, { ...rider, status: undefined }, rider.status),
    ),
  ]);
  await createOnce(state.subscriptionRevisions, revision.object);
}

async function storeInventory(
  state: Caches,
  { key, subscription, found, revision }: Plan,
): Promise<void> {
  const stored = state.feedInventories.get(key);
  if (subscription.spec.schedulingStrategy !== "Dividing") {
    if (stored) await remove(state.feedInventories, stored);
  } else if (revision) await put(state.feedInventories, feedInventoryFor(subscription, found));
}

async function deliver(
  state: Caches,
  plan: Plan,
  target: Target,
  { giving, inTransit }: { giving: Set<string>; inTransit: Set<string> },
): Promise<void> {
  if (!target.objects) return;
  const delivery = plan.deliveries.get(target.cluster.key);
  const objects = giving.has(target.cluster.key)
    ? keepingReplicas(target.objects, target, delivery)
    : target.objects;
  // A held plan may have no revision, and still take a cluster back to an earlier one.
  const revision =
    target.revision ?? (plan.revision && numberFor(plan.revision.object, objects, delivery));
  if (revision === undefined) return;
  for (const { secret } of objects) if (secret) await createOnce(state.secrets, secret);
  await writeDescriptions(state, plan, target.cluster, {
    revision,
    objects: keepingInTransit(objects, delivery, inTransit),
  });
}

async function writeDescriptions(
  state: Caches,
  plan: Plan,
  cluster: Cluster,
  content: Content,
): Promise<void> {
  const base = await put(state.bases, baseFor(plan.subscription, cluster));
  const parts = descriptionsFor(plan.subscription, cluster, base, content);
  for (const part of parts) {
    const stored = state.descriptions.get(keyOf(part.metadata));
    if (stored && revivesReport(stored, part))
      await putStatus(state.descriptions, stored, { ...stored.status, observedContent: undefined });
    await put(state.descriptions, part);
  }
  // Read afresh: the agent may have reported on these since the plan was made.
  const surplus = state.descriptions
    .by("delivery", deliveryKey({ subscription: plan.key, cluster: cluster.key }))
    .filter(({ metadata }) => !parts.some((part) => part.metadata.name === metadata.name));
  for (const description of surplus) await remove(state.descriptions, description);
}

/**
 * A removal is delivered like any change, as a Description with no objects. So a Description that
 * is merely missing never deletes anything, and a cluster that is away catches up when it returns.
 */
async function withdraw(state: Caches, plan: Plan, delivery: Delivery): Promise<void> {
  const cluster = state.clusters.get(delivery.cluster);
  if (cluster && !(delivery.removing && delivery.accepted)) {
    const { revision } = delivery.parts[0].sources;
    return writeDescriptions(state, plan, clusterOf(cluster), {
      revision,
      objects: [],
      removing: true,
    });
  }
  for (const { description } of delivery.parts) await remove(state.descriptions, description);
}

async function removeEmptyBases(state: Caches, { key, targets }: Plan): Promise<void> {
  const needed = new Set([
    ...targets.map(({ cluster }) => baseName(key, cluster.key)),
    ...state.descriptions
      .by("subscription", key)
      .map(({ metadata }) => metadata.ownerReferences?.[0]?.name),
  ]);
  const empty = state.bases
    .by("subscription", key)
    .filter(({ metadata }) => !needed.has(metadata.name));
  await Promise.all(empty.map((base) => remove(state.bases, base)));
}

/** The garbage collector would get to these too, but perhaps only after the name is used again. */
export async function removeRecords(state: Caches, subscription: string): Promise<void> {
  const inventory = state.feedInventories.get(subscription);
  if (inventory) await remove(state.feedInventories, inventory);
  const revisions = state.subscriptionRevisions.by("subscription", subscription);
  await Promise.all(revisions.map((revision) => removeRevision(state, revision)));
}
