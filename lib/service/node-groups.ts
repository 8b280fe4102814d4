import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/node-groups";
import { failed, progressing, READY, severity, type State } from "@/lib/engine/delivery/health";
import { assignmentOn, matcherOf, wantedBy } from "@/lib/engine/nodes/groups/assign";
import { groupNodeOf } from "@/lib/engine/nodes/groups/node";
import { FULL_PERCENT, packStateOn } from "@/lib/engine/nodes/groups/pack-left";
import { type Cluster, clusterOf, fleetOf } from "@/lib/engine/placement/cluster";
import { groupBy } from "@/lib/model/collections";
import { type Feed, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { PROTECTED_NODE } from "@/lib/model/node-marks";
import { compareText } from "@/lib/model/object";
import {
  type InventoryNode,
  nodeAssignmentGroups,
  type ReportedGroup,
} from "@/lib/model/resources";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { labelText, pageOf, select, some } from "./lists";
import { clusterAt } from "./lookups";

const TILES = { inList: 24, inDetail: 1000 };
const { apiVersion, kind } = nodeAssignmentGroups;

export interface Judged extends State {
  cluster: Cluster;
  group: ReportedGroup;
  nodes: InventoryNode[];
}

function stateOf({ health, message }: Cluster, { status, deleting }: ReportedGroup): State {
  if (health !== "Ready") return { health: "Unknown", message };
  if (status?.state === "Error") return failed(status.message ?? "");
  if (deleting) return progressing("It is being deleted.");
  if (!status?.state) return progressing("The agent has not carried it out yet.");
  return status.state === "Satisfied" ? READY : failed(status.message ?? "");
}

export function groupsOn(state: HubState, cluster: Cluster): Judged[] {
  const { groups = [], nodes = [] } = state.inventories.get(cluster.key)?.spec ?? {};
  return groups.map((group) => ({ ...stateOf(cluster, group), cluster, group, nodes }));
}

export function listGroups(
  { fleet }: Context,
  query: InputOf<typeof contract.listGroups>,
): OutputOf<typeof contract.listGroups> {
  const state = visibleState(fleet);
  const clusters = fleetOf(state).filter(({ key }) => !query.cluster || key === query.cluster);
  const all = clusters
    .flatMap((cluster) => groupsOn(state, cluster))
    .filter(({ health }) => !query.health || health === query.health);
  const selected = select(all, query, {
    text: ({ cluster, group }) => `${group.name} ${cluster.key}`,
    labels: ({ cluster }) => cluster.labels,
    order: ({ health, cluster, group }) => [
      { health: -severity(health), name: 0, cluster: cluster.name }[query.sort],
      group.name,
      cluster.key,
    ],
  });
  const unserved = clusters.flatMap(({ key, name }) =>
    (state.inventories.get(key)?.spec.unserved ?? [])
      .filter((each) => each.kind === kind)
      .map(({ message }) => ({ cluster: name, message })),
  );
  return {
    ...pageOf(selected, query, (each) => rowOf(state, each, TILES.inList)),
    unserved: some(unserved, 5, (each) => each),
  };
}

function tilesOf(
  nodes: InventoryNode[],
  group: string,
  limit: number,
): contract.AssignmentView["nodes"] {
  const tiles = nodes.map((stored): contract.NodeTile => {
    const node = groupNodeOf(stored);
    const closed =
      stored.ready !== "True" ? "Not ready" : stored.unschedulable ? "Cordoned" : undefined;
    return { name: node.name, fullness: node.fullness, pack: packStateOn(node, group), closed };
  });
  tiles.sort((a, b) => (b.fullness ?? -1) - (a.fullness ?? -1) || compareText(b.name, a.name));
  return some(tiles, limit, (tile) => tile);
}

function rowOf(
  state: HubState,
  { cluster, group: { name, spec, status }, nodes, health, message }: Judged,
  tiles: number,
): contract.GroupRow {
  const members = groupBy(nodes, ({ labels = {} }) => assignmentOn({ labels }, name) ?? "");
  const matched = status?.numMatched ?? nodes.map(groupNodeOf).filter(matcherOf(spec)).length;
  const all = [...(spec.assignments ?? []), spec.defaultAssignment ?? []].flat();
  const assignments = all.map((assignment): contract.AssignmentView => {
    const reported = status?.assignmentStates?.find((each) => each.name === assignment.name);
    const shown = tilesOf(members.get(assignment.name) ?? [], name, tiles);
    const isDefault = assignment === spec.defaultAssignment;
    const packs = assignment.schedulingMode === "PackLeft";
    return {
      name: assignment.name,
      isDefault,
      wanted: reported?.numDesired ?? (isDefault ? shown.total : wantedBy(assignment, matched)),
      effect:
        assignment.mode === "LabelAndTaint" ? assignment.taintEffect || "NoSchedule" : undefined,
      fullPercent: packs ? (assignment.packLeft?.fullPercent ?? FULL_PERCENT) : undefined,
      nodes: { ...shown, total: Math.max(shown.total, reported?.numAssigned ?? 0) },
    };
  });
  return {
    name,
    cluster: { namespace: cluster.namespace, name: cluster.name },
    health,
    message,
    matched,
    assignments,
    source: sourceOn(state, cluster, { apiVersion, kind, name }),
  };
}

/** The feed or the ManifestWork by which the hub delivers an object to a cluster. */
export function sourceOn(
  state: HubState,
  { key, namespace }: Cluster,
  object: Feed,
): Feed | undefined {
  const identity = objectIdentity(object);
  const [work] = state.works.by("object", `${namespace} ${identity}`);
  return state.descriptions.by("object", `${key} ${identity}`).length > 0
    ? object
    : work && feedOf(work);
}

export function getGroup(
  { fleet }: Context,
  input: InputOf<typeof contract.getGroup>,
): contract.GroupDetail {
  const state = visibleState(fleet);
  const cluster = clusterOf(clusterAt(state, input));
  const judged = found(
    groupsOn(state, cluster).find(({ group }) => group.name === input.group),
    `${kind} ${input.group} on ${cluster.name}`,
  );
  const { name, spec } = judged.group;
  const row = rowOf(state, judged, TILES.inDetail);
  const matches = matcherOf(spec);
  const whyOutside = (
    node: InventoryNode,
  ): contract.GroupDetail["outside"][number]["why"] | undefined => {
    const seen = groupNodeOf(node);
    if (row.assignments.some((each) => each.name === assignmentOn(seen, name))) return undefined;
    if (matches(seen)) return "Left over";
    return seen.labels[PROTECTED_NODE] === "true" ? "Protected" : "Not matched";
  };
  const outside = (["Left over", "Protected", "Not matched"] as const).map((why) => ({
    why,
    nodes: tilesOf(
      judged.nodes.filter((node) => whyOutside(node) === why),
      name,
      TILES.inList,
    ),
  }));
  return {
    ...row,
    yaml: toYaml({ apiVersion, kind, metadata: { name }, spec }),
    selector: labelText(spec.targetLabels),

    outside: outside.filter(({ nodes }) => nodes.total > 0),
    omitted: state.inventories.get(cluster.key)?.spec.omittedNodes ?? 0,
  };
}
