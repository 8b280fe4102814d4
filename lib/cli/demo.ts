import { join } from "node:path";
import type { HubChange } from "@/lib/contract/changes";
import { until } from "@/lib/kube/until";
import { clusterInventories, managedClusters, subscriptions } from "@/lib/model/resources";
import { listApprovals } from "@/lib/service/approvals";
import { commitChange } from "@/lib/service/changes";
import { listClusters } from "@/lib/service/clusters";
import type { Context } from "@/lib/service/context";
import { readFiles } from "./files";
import { PACKAGE_ROOT } from "./package";
import { PULL_MEMBER } from "./sandbox-agent";

const PATIENCE_MS = 90_000;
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
  await until("the members to inspect images", { patienceMs: PATIENCE_MS, signal }, async () => {
    const { items } = await context.caller.hub.list(clusterInventories);
    return items.every(({ spec }) => spec.architectures?.scope && spec.webhook);
  });
  const apps = (await applyExample(context, chartsUrl, "demo", "demo-chart")).filter(
    ({ object }) => object.kind === subscriptions.kind,
  );
  // A newly placed object takes waiting overrides along, so the apps must be placed first.
  await until("the demo's apps to be delivered", { patienceMs: PATIENCE_MS, signal }, async () => {
    const live = await Promise.all(
      apps.map(({ object }) => context.caller.hub.get(subscriptions, object)),
    );
    return live.every((app) => {
      const { desiredReleases = 0, completedReleases } = app?.status ?? {};
      return desiredReleases > 0 && completedReleases === desiredReleases;
    });
  });
  await applyExample(context, chartsUrl, "demo-rollouts", "demo-waiting");
  await until(
    "the demo's override to reach the inbox",
    { patienceMs: PATIENCE_MS, signal },
    async () => {
      return (await listApprovals(context, EVERY_ROW)).total > 0;
    },
  );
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
