import pLimit from "p-limit";
import type { Impact } from "@/lib/contract/changes";
import type { GroupImpact } from "@/lib/contract/node-groups";
import type { Forecast } from "@/lib/engine/intent/forecast";
import { assignmentOn } from "@/lib/engine/nodes/groups/assign";
import { evictingTaints, secondsUntilEviction } from "@/lib/engine/nodes/groups/evictions";
import { groupNodeOf } from "@/lib/engine/nodes/groups/node";
import { type Marks, type NodeChange, planGroup } from "@/lib/engine/nodes/groups/plan";
import { uniqueBy } from "@/lib/model/collections";
import { pods } from "@/lib/model/core-resources";
import { messageOf } from "@/lib/model/errors";
import type { Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { GROUP_PREFIX } from "@/lib/model/node-marks";
import { type AnyObject, byText, dig, keyOf, parseKey } from "@/lib/model/object";
import { type GroupSpec, groupSpec, nodeAssignmentGroups, nodeKindOf } from "@/lib/model/resources";
import { counted } from "@/lib/model/wording";
import type { Context } from "./context";
import { some } from "./lists";
import { askMember } from "./member-access";

const SHOWN = { clusters: 20, nodes: 100, pods: 100 };
/** Up to so many nodes are asked about one by one; beyond, all pods are listed. */
const FEW_NODES = 20;

export interface GroupEdit {
  /** As `namespace/name`. */
  cluster: string;
  group: string;
  /** Absent for a deletion. */
  spec?: GroupSpec;
}

function inWords({ assignment, pack, taints }: Marks): string {
  const effect = taints.find(({ key }) => key.startsWith(GROUP_PREFIX))?.effect;
  const details = [effect, pack && `PackLeft ${pack}`].filter(Boolean).join(", ");
  return (assignment ?? "none") + (details && ` (${details})`);
}

/** Which nodes would change, by the cluster's inventory, and which pods would be evicted, by the cluster itself. */
export async function groupImpactOf(
  context: Context,
  state: HubState,
  { cluster, group, spec }: GroupEdit,
): Promise<GroupImpact> {
  const inventory = state.inventories.get(cluster)?.spec;
  const nodes = (inventory?.nodes ?? []).map(groupNodeOf);
  const { shares, changes } = planGroup(group, spec, nodes);
  const evicting = changes.filter((change) => evictingTaints(change).length > 0);
  const { evictions, unknown } = await evictionsOn(context, cluster, evicting);
  const gaps = [
    !inventory && "The cluster has not reported its nodes.",
    inventory?.unserved?.find(({ kind }) => kind === nodeAssignmentGroups.kind)?.message,
    inventory?.omittedNodes &&
      `This leaves out ${counted(inventory.omittedNodes, "node")}, which the cluster's inventory does not list.`,
    unknown,
  ];
  return {
    cluster: parseKey(cluster).name,
    group,
    assignments: shares.map(({ assignment: { name }, wanted, nodes: after }) => ({
      name,
      wanted,
      before: nodes.filter((node) => assignmentOn(node, group) === name).length,
      after: after.length,
    })),
    nodes: some(changes, SHOWN.nodes, ({ node, before, after }) => ({
      name: node.name,
      before: inWords(before),
      after: inWords(after),
    })),
    evictions: some(evictions, SHOWN.pods, (each) => each),
    unknown: gaps.filter(Boolean).join(" ") || undefined,
  };
}

async function evictionsOn(
  context: Context,
  cluster: string,
  changes: NodeChange[],
): Promise<{ evictions: GroupImpact["evictions"]["items"]; unknown?: string }> {
  if (changes.length === 0) return { evictions: [] };
  const taints = new Map(changes.map((change) => [change.node.name, evictingTaints(change)]));
  const selectors =
    taints.size > FEW_NODES
      ? [undefined]
      : [...taints.keys()].map((node) => `spec.nodeName=${node}`);
  const { namespace = "", name } = parseKey(cluster);
  const answer = await askMember(context, { namespace, name }, (member) =>
    Promise.all(selectors.map((fieldSelector) => member.list(pods, { fieldSelector }))),
  ).catch((error: unknown) => ({ outOfReach: messageOf(error) }));
  if ("outOfReach" in answer) {
    const unknown = `Pods on ${counted(taints.size, "node")} may be evicted, and cannot be listed. ${answer.outOfReach}`;
    return { evictions: [], unknown };
  }
  const evictions = answer
    .flatMap(({ items }) => items)
    .flatMap((pod) => {
      const node = String(dig(pod, "spec", "nodeName"));
      const afterSeconds = secondsUntilEviction(pod, taints.get(node) ?? []);
      const { namespace = "", name } = pod.metadata;
      return afterSeconds < Infinity ? [{ namespace, name, node, afterSeconds }] : [];
    });
  return { evictions: evictions.sort(byText(keyOf)) };
}

/** An object that is no group, or that the member would refuse, changes no node. */
export function editOf(cluster: string, feed: Feed, after: AnyObject | undefined): GroupEdit[] {
  if (nodeKindOf(feed) !== nodeAssignmentGroups) return [];
  const spec = after && groupSpec.safeParse(after.spec).data;
  return after && !spec ? [] : [{ cluster, group: feed.name, spec }];
}

function editsIn({ subscriptions, works }: Forecast): GroupEdit[] {
  const isWritten = ({ action }: { action: string }): boolean =>
    action !== "Leave" && action !== "Skip";
  const edits = [
    ...subscriptions.flatMap(({ clusters }) =>
      clusters.flatMap(({ key, objects }) =>
        objects.filter(isWritten).flatMap(({ feed, after }) => editOf(key, feed, after?.object)),
      ),
    ),
    ...works.flatMap(({ cluster, objects }) =>
      cluster
        ? objects.filter(isWritten).flatMap(({ feed, after }) => editOf(cluster.key, feed, after))
        : [],
    ),
  ];
  return uniqueBy(edits, ({ cluster, group }) => `${cluster} ${group}`);
}

function mayEvict({ spec }: GroupEdit): boolean {
  return [...(spec?.assignments ?? []), spec?.defaultAssignment].some(
    (each) => each?.taintEffect === "NoExecute",
  );
}

/** An impact, with what its NodeAssignmentGroups would do to nodes and pods. */
export async function withNodeChanges(
  context: Context,
  forecast: Forecast,
  impact: Impact,
): Promise<Impact> {
  const edits = editsIn(forecast).sort((a, b) => Number(mayEvict(b)) - Number(mayEvict(a)));
  if (edits.length === 0) return impact;
  const items = await pLimit(8).map(edits.slice(0, SHOWN.clusters), (edit) =>
    groupImpactOf(context, forecast.state, edit),
  );
  return { ...impact, groups: { items, total: edits.length } };
}
