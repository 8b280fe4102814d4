import { memoized, oncePerObject } from "@/lib/model/collections";
import type { AnyObject } from "@/lib/model/object";
import { type ClusterInventory, groupSpec } from "@/lib/model/resources";
import { groupNodeOf } from "../../nodes/groups/node";
import { afterChange, planGroup } from "../../nodes/groups/plan";

/**
 * An inventory as it will be once a NodeAssignmentGroup has settled. Without this, an app that brings
 * the group whose nodes it selects would find no room for as long as it is not delivered.
 */
export const regrouped = oncePerObject((group: AnyObject) =>
  memoized((inventory: ClusterInventory): ClusterInventory => {
    const spec = groupSpec.safeParse(group.spec).data;
    const { nodes, omittedNodes, unserved } = inventory.spec;
    // Shares cannot be worked out from some of the nodes.
    if (!spec || omittedNodes || unserved?.some(({ kind }) => kind === group.kind))
      return inventory;
    const { name } = group.metadata;
    const { changes } = planGroup(name, spec, nodes.map(groupNodeOf));
    const changed = new Map(changes.map((change) => [change.node.name, afterChange(name, change)]));
    const settled = nodes.map((node) => {
      const { labels, taints } = changed.get(node.name) ?? node;
      return { ...node, labels, taints };
    });
    return { ...inventory, spec: { ...inventory.spec, nodes: settled } };
  }),
);
