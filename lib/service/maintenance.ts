import type { Change } from "@/lib/contract/changes";
import type { ClusterRow } from "@/lib/contract/clusters";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import * as contract from "@/lib/contract/maintenance";
import { stampedPatch } from "@/lib/engine/authorship";
import { writeToFailOver, writeToMaintain } from "@/lib/engine/intent/maintenance-writes";
import { type HubWrite, tableFor } from "@/lib/engine/intent/writes";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { progressOn } from "@/lib/engine/rollout/drain";
import { readPart } from "@/lib/model/description";
import { describe, type Feed, feedOf } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { CONDITION, maintenanceOf } from "@/lib/model/maintenance";
import { type AnyObject, keyOf, type KubeObject, type ObjectName } from "@/lib/model/object";
import { askingFor, troubleOn } from "@/lib/model/rehearsal";
import { type ManagedCluster, managedClusters } from "@/lib/model/resources";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { currentState, staleKinds, visibleState } from "./hub-view";
import { pageOf, select } from "./lists";
import { judge, named } from "./standings";
import type { Entry } from "./triage";

const MAINTENANCE = { cordon: "cordoned", drain: "draining", uncordon: undefined } as const;
type Action = keyof typeof MAINTENANCE | "failover";

export function isMaintenance(action: Change["action"]): action is Action {
  return action === "failover" || action in MAINTENANCE;
}

function clusterAt(state: HubState, at: ObjectName): ManagedCluster {
  return found(state.clusters.get(keyOf(at)), `Cluster ${keyOf(at)}`);
}

export function maintaining(state: HubState, subject: Feed, action: Action): HubWrite {
  if (tableFor(subject) !== "clusters")
    throw refusal("BadRequest", `${describe(subject)} is not a cluster.`);
  const cluster = clusterAt(state, subject);
  const before = cluster as KubeObject as AnyObject;
  if (action !== "failover") return writeToMaintain(subject, before, MAINTENANCE[action]);
  if (clusterOf(cluster).health === "Ready")
    throw refusal("BadRequest", `${subject.name} is ready, so it cannot fail over. Drain it.`);
  return writeToFailOver(subject, before);
}

export function getEvacuation(
  { fleet }: Context,
  input: InputOf<typeof contract.getEvacuation>,
): contract.Evacuation {
  const visible = visibleState(fleet);
  const state = input.ifDrained === "yes" ? drained(visible, input) : visible;
  const key = keyOf(clusterAt(state, input).metadata);
  const keys = state.descriptions.by("cluster", key).map((each) => readPart(each)?.subscription);
  const rows = [...new Set(keys)].sort().flatMap((name): contract.MoveRow[] => {
    const subscription = state.subscriptions.get(name ?? "");
    if (!subscription) return [];
    const { plan, standing } = judge(state, subscription);
    const here = standing.clusters.find(({ cluster }) => cluster.key === key);
    const progress = here && progressOn(plan, standing, here, Date.now());
    return progress ? [{ ...named(subscription), ...progress }] : [];
  });
  const groups = contract.MOVE_STATES.map(
    (each) => [each, rows.filter((row) => row.state === each)] as const,
  );
  const tally = Object.fromEntries(groups.map(([each, { length }]) => [each, length]));
  const selected = select(rows, input, {
    text: (row) => `${keyOf(row)} ${row.state}`,
    labels: (row) => state.subscriptions.get(keyOf(row))?.metadata.labels,
    order: ({ state, replicas }) => [
      { name: 0, state: contract.MOVE_STATES.indexOf(state), replicas }[input.sort ?? "state"],
    ],
  });
  return {
    done:
      staleKinds(fleet).length === 0 &&
      rows.every((row) => row.state === "Stays" || row.state === "Moved"),
    tally: tally as contract.Evacuation["tally"],
    apps: pageOf(selected, input, (row) => row),
  };
}

function drained(state: HubState, at: ObjectName): HubState {
  const draft = draftOf(state);
  const { after } = maintaining(state, feedOf(clusterAt(state, at)), "drain");
  draft.clusters.put(after as KubeObject as ManagedCluster);
  return draft;
}

export async function rehearse(
  { fleet, caller }: Context,
  input: InputOf<typeof contract.rehearse>,
): Promise<OutputOf<typeof contract.rehearse>> {
  const cluster = clusterAt(currentState(fleet), input);
  const { metadata } = cluster;
  if (!metadata.annotations?.[ANNOTATION.simulated])
    throw refusal("BadRequest", `${metadata.name} is not a member of a sandbox.`);
  const patch = stampedPatch(cluster, askingFor(input), caller.name, Date.now());
  const changed = await caller.hub.mergePatch(managedClusters, metadata, patch);
  return troubleOn(fleet.state.clusters.observe(changed));
}

export function failoverOf({ status }: ManagedCluster): ClusterRow["failover"] {
  const condition = status?.conditions?.find(({ type }) => type === CONDITION.failedOver);
  if (!condition) return undefined;
  return {
    begun: condition.status === "True",
    reason: condition.reason,
    message: condition.message,
  };
}

const FAILOVER_CAUSES = new Map<string, Pick<Entry, "state" | "cause">>([
  ["ManySilent", { state: "Failed", cause: "Failover is held: many clusters are silent" }],
  ["HubWasAway", { state: "Unknown", cause: "Failover waits: the hub was down" }],
  ["Waiting", { state: "Unknown", cause: "A failover is pending" }],
  ["Unreachable", { state: "Unknown", cause: "A cluster has been failed over" }],
  ["Returning", { state: "Progressing", cause: "A cluster is back from a failover" }],
]);

/** For the overview. Like a pause, a cordon is easily forgotten. */
export function maintenanceEntries(cluster: ManagedCluster): Entry[] {
  const subject = { type: "cluster", ...named(cluster) } as const;
  const entries: Entry[] = [];
  const { reason = "", message = "" } = failoverOf(cluster) ?? {};
  const failover = FAILOVER_CAUSES.get(reason);
  if (failover) entries.push({ ...failover, subject, message });
  const maintenance = maintenanceOf(cluster);
  if (maintenance) {
    const how = maintenance === "draining" ? ", and gives up its divided replicas" : "";
    const message = `It takes nothing new${how}.`;
    entries.push({ state: "Paused", cause: "A cluster is under maintenance", subject, message });
  }
  return entries;
}
