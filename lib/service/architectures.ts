import type * as contract from "@/lib/contract/architectures";
import type { Named } from "@/lib/contract/common";
import type { InputOf } from "@/lib/contract/endpoint";
import { imagesOfWorkload, knownOf } from "@/lib/engine/architectures/known";
import { severity } from "@/lib/engine/delivery/health";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { isChart } from "@/lib/model/chart";
import { groupBy, oncePerObject, remember, sum, uniqueBy } from "@/lib/model/collections";
import { conditionOf } from "@/lib/model/conditions";
import { readPart } from "@/lib/model/description";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ARCHITECTURE_LABEL } from "@/lib/model/multiarch";
import { keyOf, namedBy } from "@/lib/model/object";
import { type Description, type ManagedCluster, podPlacementConfigs } from "@/lib/model/resources";
import { formatSelector } from "@/lib/model/selector";
import { counted } from "@/lib/model/wording";
import type { Context } from "./context";
import { visibleState } from "./hub-view";
import { type Listing, pageOf, select, some } from "./lists";
import { named } from "./lookups";
import type { Entry } from "./triage";

const ROWS = 20;
const NAMES_SHOWN = 3;
const VERDICTS = ["Stopped", "Unknown", "Portable"];

const same = <T>(item: T): T => item;

export function getArchitectures(
  { fleet }: Context,
  { q, sort, order, ...pages }: InputOf<typeof contract.getArchitectures>,
): contract.Architectures {
  const state = visibleState(fleet);
  const chosen = <T>(rows: T[], listing: Listing<NoInfer<T>>): T[] =>
    select(rows, { q, order }, listing);
  const clusters = state.clusters.all().map((cluster) => configRow(state, cluster));
  const usage = usageIn(state);
  const labelsOn = (cluster?: Named): Record<string, string> | undefined =>
    cluster && state.clusters.get(keyOf(cluster))?.metadata.labels;
  const labelsOf = (app: Named): Record<string, string> | undefined =>
    state.subscriptions.get(keyOf(app))?.metadata.labels;
  const rank = (status: number): number => (sort === "name" ? 0 : status);
  const gated = chosen(gatedRows(state), {
    text: (pod) => `${pod.cluster.name} ${keyOf(pod)} ${pod.why}`,
    labels: (pod) => labelsOn(pod.cluster),
    order: (pod) => [pod.since, keyOf(pod)],
  });
  const lists = {
    clusters: chosen(clusters, {
      text: ({ name, nodes }) => `${name} ${Object.keys(nodes).join(" ")}`,
      labels: labelsOn,
      order: (row) => [rank(row.health ? -severity(row.health) : 1), row.name, row.namespace],
    }),
    failures: chosen(failureRows(state), {
      text: ({ image, cluster }) => `${image} ${cluster?.name ?? ""}`,
      labels: ({ cluster }) => labelsOn(cluster),
      order: ({ skipped, image, cluster }) => [rank(Number(skipped)), image, cluster?.name ?? ""],
    }),
    apps: chosen(
      [...usage].map(([app, used]) => portabilityRow(state, app, used)),
      {
        text: (row) => `${keyOf(row)} ${[...(usage.get(keyOf(row))?.images ?? [])].join(" ")}`,
        labels: labelsOf,
        order: (row) => [rank(VERDICTS.indexOf(row.verdict)), keyOf(row)],
      },
    ),
    images: chosen(imageRows(state, usage), {
      text: ({ image, apps }) => `${image} ${apps.items.map(keyOf).join(" ")}`,
      labels: () => undefined,
      order: ({ image }) => [image],
    }),
  };
  return {
    configured: clusters.filter(({ health }) => health).length,
    // An inventory names only a cluster's oldest gated pods.
    gated: { ...some(gated, ROWS, same), ...(!q && { total: sum(clusters.map((c) => c.gated)) }) },
    clusters: pageOf(lists.clusters, { page: pages.clusters, size: ROWS }, same),
    failures: pageOf(lists.failures, { page: pages.failures, size: ROWS }, same),
    apps: pageOf(lists.apps, { page: pages.apps, size: ROWS }, same),
    images: pageOf(lists.images, { page: pages.images, size: ROWS }, same),
  };
}

function configRow(state: HubState, cluster: ManagedCluster): contract.ConfigRow {
  const { nodes = [], architectures: report } =
    state.inventories.get(keyOf(cluster.metadata))?.spec ?? {};
  const byArchitecture = groupBy(nodes, ({ labels }) => labels?.[ARCHITECTURE_LABEL] ?? "unknown");
  const { namespaceSelector, registries } = report?.scope ?? {};
  return {
    ...named(cluster),
    ...standingOf(state, cluster),
    nodes: Object.fromEntries([...byArchitecture].map(([name, { length }]) => [name, length])),
    conditions: report?.conditions ?? [],
    namespaces: namespaceSelector && formatSelector(namespaceSelector),
    fallback: report?.fallbackArchitecture,
    preferences: report?.preferences ?? [],
    logVerbosity: report?.logVerbosity,
    mirrors: Object.entries(registries?.mirrors ?? {}).map(([host, to]) => `${host} → ${to}`),
    onlyMirrors: registries?.onlyMirrors ?? false,
    gated: report?.gatedCount ?? 0,
  };
}

function standingOf(
  state: HubState,
  cluster: ManagedCluster,
): Pick<contract.ConfigRow, "health" | "message"> {
  const { architectures: report, unserved } =
    state.inventories.get(keyOf(cluster.metadata))?.spec ?? {};
  const obstacle = unserved?.find(({ kind }) => kind === podPlacementConfigs.kind);
  if (!report) return { message: obstacle?.message ?? "Its images are not inspected." };
  if (clusterOf(cluster).health !== "Ready")
    return { health: "Unknown", message: "The cluster is not ready. This is its last report." };
  if (obstacle) return { health: "Failed", message: obstacle.message };
  if (!report.scope) return { health: "Progressing", message: "Its config is being deleted." };
  const available = conditionOf(report, "Available");
  if (!available) return { health: "Progressing", message: "It is starting." };
  return { health: available.status === "True" ? "Ready" : "Failed", message: available.message };
}

function gatedRows(state: HubState): contract.GatedRow[] {
  return state.inventories
    .all()
    .flatMap((each) =>
      (each.spec.architectures?.gated ?? []).map((pod) => ({ ...pod, cluster: named(each) })),
    );
}

function failureRows(state: HubState): contract.FailureRow[] {
  const onHub = state.inspections
    .all()
    .flatMap(({ spec: { image, error } }) => (error ? { image, error, skipped: false } : []));
  const onMembers = state.inventories.by("inspecting", "true").flatMap((each) =>
    (each.spec.architectures?.failed ?? []).map(({ skipped = false, ...failure }) => ({
      ...failure,
      skipped,
      cluster: named(each),
    })),
  );
  return [...uniqueBy(onHub, ({ image }) => image), ...onMembers];
}

/** For the overview: one line for each image. */
export function inspectionEntries(state: HubState): Entry[] {
  const failures = failureRows(state).filter(({ skipped }) => !skipped);
  // An answer is never replaced by an error, so an inspection that has one has always had it.
  const onHub = groupBy(
    state.inspections.all().filter(({ spec }) => spec.error),
    ({ spec }) => spec.image,
  );
  return [...groupBy(failures, ({ image }) => image)].map(([name, rows]) => {
    const pods = sum(rows.map((row) => row.pods ?? 0));
    const affected = pods > 0 ? ` It affects ${counted(pods, "pod")}.` : "";
    return {
      state: "Unknown",
      cause: "An image cannot be inspected",
      subject: { type: "image", name },
      message: `${name}: ${rows[0].error}.${affected}`,
      since: onHub.get(name)?.[0].metadata.creationTimestamp,
    };
  });
}

interface Used {
  images: Set<string>;
  charts: Set<string>;
}

const usedBy = oncePerObject((description: Description) => {
  const { subscription = "", objects = [] } = readPart(description) ?? {};
  return {
    subscription,
    images: objects.flatMap(({ object }) => imagesOfWorkload(object)),
    charts: objects.flatMap(({ feed }) => (isChart(feed) ? describe(feed) : [])),
  };
});

/** By Subscription: what it has delivered to clusters that inspect images. */
function usageIn(state: HubState): Map<string, Used> {
  const usage = new Map<string, Used>();
  for (const { metadata } of state.inventories.by("inspecting", "true"))
    for (const description of state.descriptions.by("cluster", keyOf(metadata))) {
      const { subscription, images, charts } = usedBy(description);
      if (images.length + charts.length === 0) continue;
      const used = remember(usage, subscription, (): Used => ({
        images: new Set(),
        charts: new Set(),
      }));
      for (const image of images) used.images.add(image);
      for (const chart of charts) used.charts.add(chart);
    }
  return usage;
}

function portabilityRow(state: HubState, app: string, used: Used): contract.PortabilityRow {
  const images = [...used.images].sort();
  const onArm = (image: string): boolean | undefined =>
    knownOf(state, image)?.platforms?.includes("linux/arm64");
  const stoppedBy = images.filter((image) => onArm(image) === false);
  const uninspected = [...images.filter((image) => onArm(image) === undefined), ...used.charts];
  return {
    ...namedBy(app),
    verdict: stoppedBy.length > 0 ? "Stopped" : uninspected.length > 0 ? "Unknown" : "Portable",
    stoppedBy: some(stoppedBy, NAMES_SHOWN, same),
    uninspected: some(uninspected, NAMES_SHOWN, same),
    images: images.length,
  };
}

/** An image that fits no cluster is delivered nowhere, but has been inspected. */
function imageRows(state: HubState, usage: Map<string, Used>): contract.ImageRow[] {
  const users = new Map(state.inspections.all().map(({ spec }) => [spec.image, [] as string[]]));
  for (const [app, { images }] of usage)
    for (const image of images) remember(users, image, () => []).push(app);
  return [...users].map(([image, apps]) => ({
    image,
    platforms: knownOf(state, image)?.platforms,
    apps: some(apps.sort(), NAMES_SHOWN, namedBy),
  }));
}
