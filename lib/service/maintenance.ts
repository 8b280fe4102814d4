import type { Change } from "@/lib/contract/changes";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import * as contract from "@/lib/contract/maintenance";
import { stampedPatch } from "@/lib/engine/authorship";
import { writeToFailOver, writeToMaintain } from "@/lib/engine/intent/maintenance-writes";
import { type HubWrite, tableFor } from "@/lib/engine/intent/writes";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { describe, type Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import type { AnyObject, KubeObject } from "@/lib/model/object";
import { askingFor, troubleOn } from "@/lib/model/rehearsal";
import { managedClusters } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";
import { currentState } from "./hub-view";
import { clusterAt } from "./lookups";

const MAINTENANCE = { cordon: "cordoned", drain: "draining", uncordon: undefined } as const;
type Action = keyof typeof MAINTENANCE | "failover";

export function isMaintenance(action: Change["action"]): action is Action {
  return action === "failover" || action in MAINTENANCE;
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
