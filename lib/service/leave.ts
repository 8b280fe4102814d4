import type { Named } from "@/lib/contract/common";
import type * as contract from "@/lib/contract/membership";
import { deletionSignature, stampedPatch } from "@/lib/engine/authorship";
import { concernedWith } from "@/lib/engine/intent/affected";
import { type Forecast, forecast } from "@/lib/engine/intent/forecast";
import { writesToDelete } from "@/lib/engine/intent/writes";
import { isVacating, VACATING } from "@/lib/engine/membership";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { revisionAt } from "@/lib/engine/rollout/revision";
import { forecastWorks } from "@/lib/engine/works/forecast";
import { isKubeError } from "@/lib/kube/errors";
import { dismiss } from "@/lib/kube/revocation";
import { deliveriesOf, type Delivery } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { byText, keyOf, withAnnotations } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import {
  HUB_NAME,
  type ManagedCluster,
  managedClusters,
  type ManifestWork,
} from "@/lib/model/resources";
import { manifestsOf } from "@/lib/model/work";
import type { Context } from "./context";
import { found } from "./failures";
import { currentState, visibleState } from "./hub-view";
import { impactOf } from "./impact";
import { some } from "./lists";
import { clusterAt } from "./lookups";
import { judge } from "./standings";

const SHOWN = 200;

function deliveriesOn(state: HubState, { metadata }: ManagedCluster): Delivery[] {
  const descriptions = state.descriptions.by("cluster", keyOf(metadata));
  return deliveriesOf(descriptions).sort(byText(({ subscription }) => subscription));
}

function worksOn(state: HubState, { metadata }: ManagedCluster): ManifestWork[] {
  return state.works
    .by("namespace", metadata.namespace ?? "")
    .sort(byText((work) => work.metadata.name));
}

/** An order to remove lists nothing, so until it is confirmed, the revision that it ends says what is there. */
function residentsOf(state: HubState, cluster: ManagedCluster): contract.Resident[] {
  const ofSubscriptions = deliveriesOn(state, cluster).flatMap(
    ({ subscription, objects, removing, parts }) => {
      const revision = revisionAt(state, subscription, parts[0].sources.revision);
      const feeds = removing
        ? (revision?.spec.content.feeds ?? [])
        : [...objects.values()].map(({ feed }) => feed);
      return feeds.map((object) => ({ object, owner: `Subscription ${subscription}` }));
    },
  );
  const ofWorks = worksOn(state, cluster).flatMap((work) =>
    manifestsOf(work).map((object) => ({
      object: feedOf(object),
      owner: `ManifestWork ${work.metadata.name}`,
    })),
  );
  return [...ofSubscriptions, ...ofWorks];
}

function obstacleFor(stored: ManagedCluster): string | undefined {
  const { name, health, message } = clusterOf(stored);
  if (health !== "Ready")
    return `Only its agent can remove workloads, and ${name} is ${health === "Unknown" ? "not reporting" : "not ready"}: ${message}`;
  if (isPaused(stored)) return `${name} is paused, so nothing is removed until it is resumed.`;
  return undefined;
}

export function previewLeave({ fleet }: Context, input: contract.Leaving): contract.LeavePreview {
  const state = currentState(fleet);
  const cluster = clusterAt(state, input);
  const { metadata } = cluster;
  const draft = draftOf(state);
  if (input.workloads === "keep") draft.clusters.drop(keyOf(metadata));
  else draft.clusters.put(withAnnotations(cluster, VACATING));
  const going = input.workloads === "remove" ? worksOn(state, cluster) : [];
  for (const work of going) draft.works.drop(keyOf(work.metadata));
  const outlook = forecast(draft, concernedWith(draft, [cluster]), "Fleet");
  outlook.works = forecastWorks(state, outlook.settled, writesToDelete(state, going.map(feedOf)));
  return {
    impact: impactOf(newsIn(outlook, input.workloads === "keep" ? keyOf(metadata) : undefined)),
    works: some(worksOn(state, cluster), SHOWN, (work) => work.metadata.name),
    residents: some(residentsOf(state, cluster), SHOWN, (resident) => resident),
    obstacle: obstacleFor(clusterAt(visibleState(fleet), input)),
  };
}

/** Only the Subscriptions that are affected. Nothing happens on a cluster that `keeps` its workloads. */
function newsIn(outlook: Forecast, keeps?: string): Forecast {
  const subscriptions = outlook.subscriptions
    .map(({ plan, clusters }) => ({ plan, clusters: clusters.filter(({ key }) => key !== keeps) }))
    .filter(
      ({ plan, clusters }) =>
        plan.problems.length > 0 || clusters.some(({ change }) => change !== "Unchanged"),
    );
  return { ...outlook, subscriptions };
}

export async function leaveCluster(
  context: Context,
  input: contract.Leaving,
): Promise<contract.Left> {
  const { fleet, caller } = context;
  const state = currentState(fleet);
  const cluster = clusterAt(state, input);
  const { uid } = cluster.metadata;
  // Whoever may not delete the cluster may not take any step towards it.
  await caller.hub.delete(managedClusters, input, { preconditions: { uid }, dryRun: true });
  if (input.workloads === "remove") {
    await annotate(context, cluster, { ...VACATING, ...deletionSignature(caller.name) });
    return { gone: false, remaining: { items: [], total: 0 }, notes: [] };
  }

  const remaining = some(residentsOf(state, cluster), SHOWN, (resident) => resident);
  const hubId = found(state.hubs.get(HUB_NAME), "The Hub object").spec.id;
  // Whoever may only delete does so unsigned.
  await annotate(context, cluster, deletionSignature(caller.name)).catch((error: unknown) => {
    if (!isKubeError(error, 403)) throw error;
  });
  const advice = await dismiss(caller.hub, cluster, hubId);
  await fleet.state.clusters.catchUp();
  return { gone: true, remaining, notes: advice ? [advice] : [] };
}

export async function stayCluster(context: Context, at: Named): Promise<Record<string, never>> {
  await annotate(context, clusterAt(currentState(context.fleet), at), {
    [ANNOTATION.leaving]: null,
    [ANNOTATION.authored]: null,
  });
  return {};
}

async function annotate(
  { fleet, caller }: Context,
  cluster: ManagedCluster,
  annotations: Record<string, string | null>,
): Promise<void> {
  const patch = stampedPatch(cluster, annotations, caller.name, Date.now());
  const changed = await caller.hub.mergePatch(managedClusters, cluster.metadata, patch);
  fleet.state.clusters.observe(changed);
}

/** Undefined unless the cluster's workloads are being removed. */
export function departureOf(
  state: HubState,
  cluster: ManagedCluster,
): contract.Departure | undefined {
  if (!isVacating(cluster)) return undefined;
  const unconfirmed = "The agent has not confirmed the removal.";
  const waits = [
    ...deliveriesOn(state, cluster).map(({ subscription, cluster: key }) => () => {
      const stored = state.subscriptions.get(subscription);
      const here =
        stored && judge(state, stored).standing.clusters.find((each) => each.cluster.key === key);
      const why = here?.cluster.health === "Ready" ? here.message : here?.note;
      return {
        owner: `Subscription ${subscription}`,
        message: stored && isPaused(stored) ? "It is paused." : why || unconfirmed,
      };
    }),
    ...worksOn(state, cluster).map((work) => () => ({
      owner: `ManifestWork ${work.metadata.name}`,
      message: isPaused(work) ? "It is paused." : unconfirmed,
    })),
  ];
  return { obstacle: obstacleFor(cluster), waits: some(waits, 20, (explain) => explain()) };
}
