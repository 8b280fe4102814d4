import type { ClusterRow } from "@/lib/contract/clusters";
import type { ReplicaCount } from "@/lib/contract/common";
import type { InboxRow } from "@/lib/contract/overrides";
import type { RolloutRow } from "@/lib/contract/rollouts";
import type { SubscriptionDetail, SubscriptionRow } from "@/lib/contract/subscriptions";
import type { WorkRow } from "@/lib/contract/works";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { driftLines } from "./drift";
import { ago, healthWord, marks, paragraphs, rest, section, table } from "./layout";
import { problemLines } from "./preview";
import { rolloutTable } from "./rollouts";
import { bad, type Line, type Piece, quiet, strong } from "./terminal";
import { workTable } from "./works";

export interface FleetStatus {
  clusters: ClusterRow[];
  subscriptions: SubscriptionRow[];
  works: WorkRow[];
  rollouts: RolloutRow[];
  /** Override revisions that wait for an approval. */
  waiting: InboxRow[];
}

export function fleetLines(
  { clusters, subscriptions, works, rollouts, waiting }: FleetStatus,
  now: number,
): Line[] {
  const orNone = (lines: Line[], none: string): Line[] => (lines.length > 0 ? lines : [[none]]);
  return paragraphs([
    section("Clusters", orNone(clusterTable(clusters, now), "None is registered.")),
    section("Subscriptions", orNone(subscriptionTable(subscriptions), "None is stored.")),
    section("ManifestWorks", workTable(works)),
    section("Rollouts", rolloutTable(rollouts, now)),
    section("Waiting for an approval", waitingTable(waiting, now)),
  ]);
}

function clusterTable(clusters: ClusterRow[], now: number): Line[] {
  const rows = clusters.map((cluster) => [
    cluster.name,
    healthWord(cluster.health),
    marks(cluster),
    cluster.region ?? "",
    cluster.nodes ? `${cluster.nodes.ready}/${cluster.nodes.total}` : "?",
    String(cluster.apps),
    cluster.lastContact ? ago(cluster.lastContact, now) : "never",
    cluster.message,
  ]);
  return table(rows, [
    "NAME",
    "HEALTH",
    "STATE",
    "REGION",
    "NODES",
    "APPS",
    "LAST CONTACT",
    "MESSAGE",
  ]);
}

function subscriptionTable(subscriptions: SubscriptionRow[]): Line[] {
  const rows = subscriptions.map(({ clusters, ...subscription }) => [
    keyOf(subscription),
    healthWord(subscription.health),
    marks(subscription),
    subscription.strategy,
    `${clusters.Ready}/${Object.values(clusters).reduce((sum, count) => sum + count)}`,
    ratio(subscription.replicas),
    subscription.message,
  ]);
  return table(rows, ["NAME", "HEALTH", "STATE", "STRATEGY", "CLUSTERS", "REPLICAS", "MESSAGE"]);
}

function waitingTable(waiting: InboxRow[], now: number): Line[] {
  const rows = waiting.map((row) => [
    describe(row.override),
    String(row.sequence),
    row.author ?? "unknown",
    String(row.clusters),
    row.created ? ago(row.created, now) : "",
    row.broken ? bad("Its patch cannot apply") : row.deleted ? "Deletes the override" : "",
  ]);
  return table(rows, ["OVERRIDE", "REVISION", "AUTHOR", "CLUSTERS", "WRITTEN", "NOTE"]);
}

export function subscriptionLines(detail: SubscriptionDetail, now: number): Line[] {
  const { health, message, strategy, revision, replicas, excluded, waiting } = detail;
  const facts = [
    strategy,
    revision && `revision ${revision}`,
    replicas && `${ratio(replicas)} ready`,
  ];
  const title = [strong(`Subscription ${keyOf(detail)}`), " ", healthWord(health)];
  return paragraphs([
    [
      [...title, quiet(` (${facts.filter(Boolean).join(", ")})`), " ", marks(detail)],
      ...(message ? [[message]] : []),
    ],
    problemLines(bad("Problem"), detail.problems),
    table(matrixRows(detail), ["CLUSTER", "FEED", "HEALTH", "REPLICAS", "IMAGES", "MESSAGE"]),
    detail.matrix.columns.items.flatMap(({ name, note }) => (note ? [[`${name}: ${note}`]] : [])),
    detail.matrix.columns.items.flatMap(({ name, lastContact }) =>
      lastContact ? [[`${name} was last heard ${ago(lastContact, now)}.`]] : [],
    ),
    section("Rollout", rolloutTable(detail.rollout ? [detail.rollout] : [], now)),
    section("Drift", driftLines(driftIn(detail), now)),
    section("Excluded", [
      ...table(excluded.items.map((cluster) => [cluster.name, cluster.message])),
      ...rest(excluded),
    ]),
    section("Waiting for an approval", [
      ...waiting.items.map(({ override }) => [describe(override)]),
      ...rest(waiting),
    ]),
  ]);
}

/** The cluster is on every row, so that `grep` finds whole answers. */
function matrixRows({ matrix }: SubscriptionDetail): Piece[][] {
  return matrix.columns.items.flatMap(({ name, cells }) =>
    matrix.feeds.flatMap(({ feed }, index) => {
      const cell = cells[index];
      if (!cell) return [];
      const { health, replicas, images, helm } = cell;
      const phase = helm && `${helm.phase}${helm.revision ? `, revision ${helm.revision}` : ""}.`;
      const message = [phase, cell.message].filter(Boolean).join(" ");
      return [
        [name, describe(feed), healthWord(health), ratio(replicas), images.join(", "), message],
      ];
    }),
  );
}

function driftIn({ matrix }: SubscriptionDetail): Parameters<typeof driftLines>[0] {
  return matrix.columns.items.flatMap(({ name, cells }) =>
    matrix.feeds.map(({ feed }, index) => ({
      cluster: name,
      feed,
      drift: cells[index]?.drift ?? [],
    })),
  );
}

function ratio(count: ReplicaCount | undefined): string {
  return count
    ? `${count.ready ?? "?"}/${count.wanted}${count.autoscaled ? " (autoscaled)" : ""}`
    : "";
}
