import type { AttentionGroup, Overview } from "@/lib/contract/overview";
import { severity, tallyOf } from "@/lib/engine/delivery/health";
import { waitingRevisions } from "@/lib/engine/overrides/inbox";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { isRolloutReason } from "@/lib/engine/rollout/wording";
import { groupBy } from "@/lib/model/collections";
import { conditionOf } from "@/lib/model/conditions";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { Health } from "@/lib/model/kinds/fields";
import { byKey, compareText, keyOf, type KubeObject } from "@/lib/model/object";
import type { ManagedCluster, OverrideRevision, Subscription } from "@/lib/model/resources";
import { inspectionEntries } from "./architectures";
import { maintenanceEntries } from "./cluster-entries";
import { clusterRow } from "./clusters";
import type { Context } from "./context";
import { visibleState } from "./hub-view";
import { some } from "./lists";
import { named } from "./lookups";
import { policyEntries } from "./pod-rules";
import { meets } from "./rights";
import { rolloutEntries } from "./rollouts";
import { hasDrift, imagesOn, judge, replicasOn, storedHealth } from "./standings";
import { driftEntries, type Entry, groupEntries, pauseEntries, workEntries } from "./triage";

const MATRIX = { columns: 40, rows: 15 };
const SUBJECTS_SHOWN = 5;
const WORST_FIRST = ["Failed", "Unknown", "Drifted", "Waiting", "Paused", "Progressing"];

/** By the reason of a Ready condition. */
const CAUSES = new Map(
  Object.entries({
    MissingFeed: "A feed is missing",
    InvalidFeed: "A feed is invalid",
    NotGranted: "A feed is outside its team's Grant",
    SecretUnreadable: "Secret data cannot be read",
    NoFeasibleCluster: "No cluster can take the app",
    TooFewClusters: "An app has too few clusters",
    InvalidPlacement: "Placement rules contradict each other",
    SearchGaveUp: "The search for a placement gave up",
    InvalidBinding: "Another scheduler's binding cannot be used",
    AwaitingScheduler: "An app waits for its scheduler",
    AwaitingInspection: "An app waits for its images to be inspected",
    WrongArchitecture: "A cluster cannot run an app's new image",
    Paused: "A change waits for a resume",
    Unplaced: "Replicas have no place",
    OverrideFailed: "An override cannot be applied",
    Unsupported: "A field is not supported yet",
    HubRefused: "The hub refuses a write",
    HubUnreadable: "The hub cannot be read",
    DeliveryFailed: "An object is refused or failing",
    ClusterUnknown: "An app is on a cluster that is not reporting",
    Unreachable: "A cluster is unreachable",
    HeartbeatsMissed: "A cluster has fallen silent",
    NoCredentials: "A cluster has no credentials",
    Refused: "A cluster refuses Berth",
  }),
);

export function getOverview(context: Context): Overview {
  const state = visibleState(context.fleet);
  const clusters = worstFirst(state.clusters.all(), (cluster) => clusterOf(cluster).health);
  const subscriptions = worstFirst(state.subscriptions.all(), storedHealth);
  const entries = [
    ...clusters.flatMap(clusterEntry),
    ...clusters.flatMap(maintenanceEntries),
    ...subscriptions.flatMap(subscriptionEntry),
    ...rolloutEntries(state),
    ...state.works
      .all()
      .sort(byKey)
      .flatMap((work) => workEntries(state, work)),
    ...driftEntries(state),
    ...(meets(context, "readFleet") ? nodeEntries(state, clusters) : []),
    ...waitingRevisions(state).map(approvalEntry),
  ];
  return {
    attention: groupByCause([...entries, ...pauseEntries(state, entries)]),
    clusters: tallyOf(clusters.map((cluster) => clusterOf(cluster).health)),
    subscriptions: tallyOf(subscriptions.map(storedHealth)),
    matrix: matrixOf(state, clusters, subscriptions),
  };
}

/** These are about every team's pods. */
function nodeEntries(state: HubState, clusters: ManagedCluster[]): Entry[] {
  return [
    ...inspectionEntries(state),
    ...groupEntries(state),
    ...clusters.flatMap((cluster) => policyEntries(state, clusterOf(cluster))),
  ];
}

function worstFirst<T extends KubeObject>(objects: T[], healthOf: (object: T) => Health): T[] {
  // Rolling out is routine, and rows that jumped about for it would be hard to follow.
  const rank = (object: T): number =>
    healthOf(object) === "Progressing" ? 0 : severity(healthOf(object));
  return objects
    .map((object) => ({
      object,
      rank: rank(object),
      name: `${object.metadata.name} ${object.metadata.namespace}`,
    }))
    .sort((a, b) => b.rank - a.rank || compareText(a.name, b.name))
    .map(({ object }) => object);
}

function clusterEntry(cluster: ManagedCluster): Entry[] {
  const { health, message } = clusterOf(cluster);
  if (health === "Ready") return [];
  const ready = conditionOf(cluster.status, "Ready");
  const cause = CAUSES.get(ready?.reason ?? "") ?? "A cluster is not ready";
  const heard = health === "Unknown" ? cluster.status?.lastObservedTime : undefined;
  const since = heard ?? ready?.lastTransitionTime ?? cluster.metadata.creationTimestamp;
  return [
    { state: health, cause, subject: { type: "cluster", ...named(cluster) }, message, since },
  ];
}

function subscriptionEntry(subscription: Subscription): Entry[] {
  const health = storedHealth(subscription);
  if (health === "Ready") return [];
  const stored = conditionOf(subscription.status, "Ready");
  const ready = stored?.status === "True" ? undefined : stored;
  // Its rollout has an entry of its own.
  if (isRolloutReason(ready?.reason)) return [];
  const subject = { type: "subscription", ...named(subscription) } as const;
  const cause = CAUSES.get(ready?.reason ?? "") ?? "A change is rolling out";
  return [
    {
      state: health,
      cause,
      subject,
      message: ready?.message ?? "It has not been planned yet.",
      since: ready?.lastTransitionTime,
    },
  ];
}

function approvalEntry({
  metadata,
  spec: { override, content, deleted, author },
}: OverrideRevision): Entry {
  const what = deleted ? "Stops changing" : "Changes";
  return {
    state: "Waiting",
    cause: "An override waits for approval",
    subject: { type: "approval", name: keyOf(override), revision: metadata.name },
    message: `${what} ${content.feed ? describe(content.feed) : "no feed"}.${author ? ` Written by ${author}.` : ""}`,
    since: metadata.creationTimestamp,
  };
}

function groupByCause(entries: Entry[]): AttentionGroup[] {
  const groups = [...groupBy(entries, ({ state, cause }) => `${state} ${cause}`).values()];
  return groups
    .sort(([a], [b]) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))
    .map((group) => ({
      state: group[0].state,
      cause: group[0].cause,
      subjects: some(group, SUBJECTS_SHOWN, ({ subject, message, since }) => ({
        subject,
        message,
        since,
      })),
    }));
}

function matrixOf(
  state: HubState,
  clusters: ManagedCluster[],
  subscriptions: Subscription[],
): Overview["matrix"] {
  const columns = some(clusters, MATRIX.columns, (cluster) => clusterRow(state, cluster));
  const rows = some(subscriptions, MATRIX.rows, (subscription) => {
    const { standing } = judge(state, subscription);
    const placed = new Map(standing.clusters.map((each) => [each.cluster.key, each]));
    const cells = columns.items.map((column) => {
      const here = placed.get(keyOf(column));
      return here
        ? {
            health: here.health,
            drifted: hasDrift(here),
            replicas: replicasOn([here]),
            images: imagesOn(here),
          }
        : null;
    });
    return { ...named(subscription), health: standing.health, cells };
  });
  return { columns, rows };
}
