import type { AttentionGroup } from "@/lib/contract/overview";
import { lastingDrift } from "@/lib/engine/delivery/drift";
import { fleetOf } from "@/lib/engine/placement/cluster";
import { feedOfStatus, reportsOf, workStanding } from "@/lib/engine/works/standing";
import { uniqueBy } from "@/lib/model/collections";
import { conditionOf } from "@/lib/model/conditions";
import { partsOf } from "@/lib/model/description";
import { isDrifted } from "@/lib/model/drift";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf, type KubeObject, namedBy, parseKey } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { type ManifestWork, nodeAssignmentGroups } from "@/lib/model/resources";
import { named } from "./lookups";
import { groupsOn, sourceOn } from "./node-groups";

/** One line of the overview's triage. */
export type Entry = Pick<AttentionGroup, "state" | "cause"> &
  AttentionGroup["subjects"]["items"][number];

const DRIFTED = { state: "Drifted", cause: "An object was changed on its cluster" } as const;

const WORK_CAUSES = new Map(
  Object.entries({
    NoCluster: "A ManifestWork has no cluster",
    InvalidWork: "A ManifestWork is invalid",
    ClusterUnknown: "A ManifestWork is on a cluster that is not reporting",
    DeliveryFailed: "A ManifestWork's object is refused or failing",
    Deleting: "A ManifestWork is being deleted",
    Paused: "A ManifestWork waits for a resume",
  }),
);

export function workEntries(state: HubState, work: ManifestWork): Entry[] {
  const subject = { type: "work", ...named(work) } as const;
  const { health, message, reason, cluster, heard } = workStanding(state, work);
  const changed = ["Progressing", "Degraded"]
    .flatMap((type) => conditionOf(work.status, type)?.lastTransitionTime ?? [])
    .sort();
  const since = heard
    ? (work.metadata.deletionTimestamp ?? changed.at(-1))
    : cluster?.status?.lastObservedTime;
  const cause = WORK_CAUSES.get(reason) ?? "A ManifestWork is rolling out";
  const entries: Entry[] =
    health === "Ready" ? [] : [{ state: health, cause, subject, message, since }];
  const drifted = [...reportsOf(work).values()].find(isDrifted);
  if (drifted) {
    const what = `${describe(feedOfStatus(drifted))}: ${lastingDrift(drifted)}`;
    entries.push({ ...DRIFTED, subject, message: what, since: drifted.drift?.[0]?.time });
  }
  return entries;
}

/** One for each Subscription with drift that is not repaired. */
export function driftEntries(state: HubState): Entry[] {
  const parts = partsOf(state.descriptions.by("drifted", "true"));
  return uniqueBy(parts, ({ subscription }) => subscription).flatMap(
    ({ subscription, cluster, objects }): Entry[] => {
      const { feed, status } = objects.find((each) => isDrifted(each.status)) ?? {};
      if (!feed) return [];
      const subject = { type: "subscription", ...namedBy(subscription) } as const;
      const message = `${parseKey(cluster).name}: ${describe(feed)}: ${lastingDrift(status)}`;
      return [{ ...DRIFTED, subject, message, since: status?.drift?.[0]?.time }];
    },
  );
}

/** A pause is easily forgotten, so it is listed even while nothing waits. */
export function pauseEntries(state: HubState, listed: Entry[]): Entry[] {
  const waiting = new Set(
    listed
      .filter(({ state: health }) => health === "Progressing")
      .map(({ subject }) => `${subject.type} ${keyOf(subject)}`),
  );
  const entriesOf = (type: "cluster" | "subscription" | "work", all: KubeObject[]): Entry[] =>
    all
      .filter((each) => isPaused(each) && !waiting.has(`${type} ${keyOf(each.metadata)}`))
      .map((each) => ({
        state: "Paused",
        cause: `A ${type === "cluster" ? type : each.kind} is paused`,
        subject: { type, ...named(each) },
        message: "Changes wait, and drift is not repaired.",
      }));
  return [
    ...entriesOf("cluster", state.clusters.all()),
    ...entriesOf("subscription", state.subscriptions.all()),
    ...entriesOf("work", state.works.all()),
  ];
}

/** A group that the hub delivers is listed with its Subscription or work. */
export function groupEntries(state: HubState): Entry[] {
  const { apiVersion, kind } = nodeAssignmentGroups;
  return fleetOf(state)
    .flatMap((cluster) => groupsOn(state, cluster))
    .filter(
      ({ health, cluster, group: { name } }) =>
        health === "Failed" && !sourceOn(state, cluster, { apiVersion, kind, name }),
    )
    .map(({ cluster: { namespace, name }, group, message }) => ({
      state: "Failed",
      cause: "A node group is not satisfied",
      subject: { type: "cluster", namespace, name },
      message: `${group.name}: ${message}`,
    }));
}
