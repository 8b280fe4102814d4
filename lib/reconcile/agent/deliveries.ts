import { descriptionStatusOf, progressOf } from "@/lib/engine/delivery/description-status";
import { worst } from "@/lib/engine/delivery/health";
import type { Report } from "@/lib/engine/delivery/outcome";
import { entryKey } from "@/lib/engine/delivery/ownership";
import { UPDATE } from "@/lib/engine/delivery/strategy";
import type { AgentCaches } from "@/lib/fleet/fleet";
import { putStatus } from "@/lib/kube/cached-writes";
import type { Next } from "@/lib/kube/work-queue";
import { isChart } from "@/lib/model/chart";
import {
  type DeliveredObject,
  deliveriesOf,
  type Delivery,
  deliveryKey,
} from "@/lib/model/description";
import { type Feed, feedKey } from "@/lib/model/feed";
import { keyOf, parseKey } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { unsealFeed } from "@/lib/model/sealed";
import { applyWork, nextRun } from "./applier";
import { confirmRemoval } from "./clearance";
import { helmStatusOf } from "./helm/descriptions";
import { goesBeforeReleases, type Releases } from "./helm/releases";
import { entriesOf, type Member } from "./member";
import { type Address, amongRivals, hashOf, workName } from "./rivals";
import { inventoryName, type Work } from "./work";

/** Applies one Subscription's Descriptions and reports on them. Throws if it should be tried again. */
export async function reconcileDelivery(
  state: AgentCaches,
  member: Member,
  releases: Releases,
  hubHash: string,
  address: Address,
): Promise<Next> {
  const [delivery] = deliveriesOf(state.descriptions.by("delivery", deliveryKey(address)));
  // Only a Description that says so removes anything. One that is missing is not an order.
  if (!delivery?.whole) return;

  const holdsPruning = releases.holdsPruning(hubHash, delivery);
  const work = { ...workFor(state, hubHash, delivery), holdsPruning };
  const report = await applyWork(member, work);
  const outcomes = new Map(report.outcomes.map((outcome) => [feedKey(outcome.feed), outcome]));
  const { standings, removal, dueAt } = await releases.reconcile(hubHash, delivery, {
    paused: work.paused,
    mayRemove: async () =>
      mayRemoveReleases(member, work, report) && (await work.clearance()).health === "Ready",
  });
  const progress = worst([removal, progressOf(report)]);
  for (const part of delivery.parts) {
    // A Description that has changed meanwhile has a run of its own coming.
    if (state.descriptions.get(keyOf(part.description.metadata)) !== part.description) return;
    const status =
      part.description.spec.deployer === "Helm"
        ? helmStatusOf(part, standings)
        : descriptionStatusOf(part, outcomes, progress);
    await putStatus(state.descriptions, part.description, status);
  }
  return nextRun(work, report, [dueAt]);
}

function mayRemoveReleases(member: Member, work: Work, { outcomes }: Report): boolean {
  const wanted = new Set(
    outcomes.map(
      ({ at }) => at && entryKey({ ...at, group: at.group ?? "", namespace: at.namespace ?? "" }),
    ),
  );
  const listed = entriesOf(member.inventories.get(inventoryName(work.hubHash, work.name)));
  return (
    outcomes.every(({ applied }) => applied) &&
    !listed.some((entry) => goesBeforeReleases(entry) && !wanted.has(entryKey(entry)))
  );
}

function workFor(state: AgentCaches, hubHash: string, delivery: Delivery): Work {
  const { namespace = "" } = parseKey(delivery.cluster);
  const { cluster, parts } = delivery;
  const descriptions = parts.map((part) => part.description);
  const name = workName(delivery);
  const deliveredAs = (feed: Feed): DeliveredObject | undefined =>
    delivery.objects.get(feedKey(feed));
  const wanted = [...delivery.objects.values()]
    .filter(({ feed }) => !isChart(feed))
    .map(({ feed, object }) => ({
      feed,
      object: unsealFeed(state.secrets, namespace, object),
      hash: hashOf(object),
      strategy: UPDATE,
    }));
  return {
    ...amongRivals(state, { cluster, hubHash, name }, deliveredAs),
    wanted,
    ending: delivery.removing,
    paused: [state.clusters.get(cluster), ...descriptions].some(isPaused),
    clearance: () => confirmRemoval(state, namespace, descriptions),
  };
}
