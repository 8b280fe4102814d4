import { join } from "node:path";
import type { HubChange } from "@/lib/contract/changes";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { until } from "@/lib/kube/until";
import { keyOf } from "@/lib/model/object";
import { hasSimulatedAgent } from "@/lib/model/rehearsal";
import { managedClusters, subscriptions } from "@/lib/model/resources";
import { listApprovals } from "@/lib/service/approvals";
import { commitChange } from "@/lib/service/changes";
import { listClusters } from "@/lib/service/clusters";
import type { Context } from "@/lib/service/context";
import { readFiles } from "../files";
import { PACKAGE_ROOT } from "../package";
import { PULL_MEMBER } from "./agents";

const PATIENCE_MS = 90_000;
const PATIENCE_PER_CLUSTER_MS = 2000;
const CHARTS_PLACEHOLDER = "http://sandbox-charts.invalid";
const EVERY_ROW = { page: 1, size: 200, q: "", order: "asc" } as const;

/** Applies the demo's apps, then a RolloutPolicy, and an override that waits in the inbox. */
export async function applyDemo(
  context: Context,
  chartsUrl: string,
  signal: AbortSignal,
): Promise<void> {
  // A pod meets a ClusterPodPlacementConfig only as it is created, and an app only as it is placed.
  await applyExample(context, chartsUrl, "demo-architectures");
  const { state } = context.fleet;
  const patience = { patienceMs: patienceFor(context), signal };
  const real = state.clusters.all().filter((cluster) => !hasSimulatedAgent(cluster));
  await until("the members to inspect images", patience, async () =>
    real
      .flatMap(({ metadata }) => state.inventories.get(keyOf(metadata)) ?? [])
      .every(({ spec }) => spec.architectures?.scope && spec.webhook),
  );
  const apps = (await applyExample(context, chartsUrl, "demo", "demo-chart")).filter(
    ({ object }) => object.kind === subscriptions.kind,
  );
  // A newly placed object takes waiting overrides along, so the apps must be placed first.
  await until("the demo's apps to be delivered", patience, async () =>
    apps.every(({ object }) => {
      const { desiredReleases = 0, completedReleases } =
        state.subscriptions.get(keyOf(object))?.status ?? {};
      return desiredReleases > 0 && completedReleases === desiredReleases;
    }),
  );
  await applyExample(context, chartsUrl, "demo-rollouts", "demo-waiting");
  await until(
    "the demo's override to reach the inbox",
    patience,
    async () => (await listApprovals(context, { ...EVERY_ROW, sort: "written" })).total > 0,
  );
}

function patienceFor({ fleet }: Context): number {
  return PATIENCE_MS + fleet.state.clusters.all().length * PATIENCE_PER_CLUSTER_MS;
}

async function applyExample(
  context: Context,
  chartsUrl: string,
  ...folders: string[]
): Promise<HubChange[]> {
  const read = await readFiles(folders.map((folder) => join(PACKAGE_ROOT, "examples", folder)));
  const files = read.map((file) => ({
    ...file,
    text: file.text.replace(CHARTS_PLACEHOLDER, chartsUrl),
  }));
  const change = { action: "apply", files, namespace: "default" } as const;
  return (await commitChange(context, { ...change, objects: [] })).results;
}

/** Waits for a first report from each of these members. */
export async function awaitMembers(
  context: Context,
  names: string[],
  signal: AbortSignal,
): Promise<void> {
  // A member that its user has switched to Pull is not this process's to report on.
  const { items } = await context.caller.hub.list(managedClusters);
  const served = items
    .filter(
      ({ metadata, spec }) =>
        (spec.syncMode !== "Pull" || metadata.name === PULL_MEMBER) && !metadata.deletionTimestamp,
    )
    .map(({ metadata }) => metadata.name)
    .filter((name) => names.includes(name));
  await until("the members to report", { patienceMs: PATIENCE_MS, signal }, async () => {
    const rows = await listClusters(context, { ...EVERY_ROW, sort: "name", q: "member-" });
    const ready = rows.items.filter(({ health, nodes }) => health === "Ready" && nodes);
    return served.every((name) => ready.some((row) => row.name === name));
  });
}

/** An app that is placed before a cluster's first report passes that cluster over. */
export async function awaitSimulated(context: Context, signal: AbortSignal): Promise<void> {
  const { clusters, inventories } = context.fleet.state;
  const patience = { patienceMs: patienceFor(context), signal };
  await until("the simulated clusters to report", patience, async () =>
    clusters
      .all()
      .filter(hasSimulatedAgent)
      .every((each) => clusterOf(each).health === "Ready" && inventories.get(keyOf(each.metadata))),
  );
}
