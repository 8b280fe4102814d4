import { groupBy } from "@/lib/model/collections";
import type { Taint } from "@/lib/model/kinds/fields";
import { GROUP_PREFIX, PACK_LEFT_PREFIX, type PackState } from "@/lib/model/node-marks";
import type { Assignment, GroupSpec, GroupStatus } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import { counted } from "@/lib/model/wording";
import { assign, type Assigning, assignmentOn, matcherOf } from "./assign";
import type { GroupNode } from "./node";
import { closingSince, packLeft, packStateOn, type Patience } from "./pack-left";

/** What one group writes to one node. */
export interface Marks {
  assignment?: string;
  pack?: PackState;
  taints: Taint[];
}

export interface NodeChange {
  node: GroupNode;
  before: Marks;
  after: Marks;
}

export interface GroupPlan extends Assigning {
  changes: NodeChange[];
  /** For the next plan's `Patience`. */
  closing: Map<string, number>;
}

const UNMARKED: Marks = { taints: [] };
const EFFECT_OF = { Avoid: "PreferNoSchedule", Deny: "NoSchedule" } as const;

function isTaintOf(group: string, { key }: Taint): boolean {
  return key === GROUP_PREFIX + group || key === PACK_LEFT_PREFIX + group;
}

function marksOn(node: GroupNode, group: string): Marks {
  const taints = node.taints.filter((taint) => isTaintOf(group, taint));
  return { assignment: assignmentOn(node, group), pack: packStateOn(node, group), taints };
}

function marksFor(group: string, { name, mode, taintEffect }: Assignment, pack?: PackState): Marks {
  const taints: Taint[] = [];
  if (mode === "LabelAndTaint")
    taints.push({ key: GROUP_PREFIX + group, value: name, effect: taintEffect || "NoSchedule" });
  if (pack && pack !== "Use")
    taints.push({ key: PACK_LEFT_PREFIX + group, value: pack, effect: EFFECT_OF[pack] });
  return { assignment: name, pack, taints };
}

export function sameTaint(a: Taint, b: Taint): boolean {
  return a.key === b.key && a.value === b.value && a.effect === b.effect;
}

function bears(node: GroupNode, group: string, before: Marks, after: Marks): boolean {
  return (
    before.assignment === after.assignment &&
    labelOf(node.labels, PACK_LEFT_PREFIX + group) === after.pack &&
    before.taints.length === after.taints.length &&
    after.taints.every((taint) => before.taints.some((other) => sameTaint(taint, other)))
  );
}

/**
 * The one function behind the controller and previews. Without a spec, the group is being deleted.
 * Without `patience`, it gives the state in which things will settle.
 */
export function planGroup(
  group: string,
  spec: GroupSpec | undefined,
  nodes: GroupNode[],
  patience?: Patience,
): GroupPlan {
  const assigning = spec ? assign(group, spec, nodes) : { matched: 0, shares: [] };
  const wanted = new Map<GroupNode, Marks>();
  const closing = new Map<string, number>();
  for (const { assignment, nodes: members } of assigning.shares) {
    const states =
      assignment.schedulingMode === "PackLeft" ? packLeft(assignment, members) : undefined;
    for (const node of members) {
      const stays = states && assignmentOn(node, group) === assignment.name;
      const current = stays ? packStateOn(node, group) : undefined;
      const due = states?.get(node);
      const since = due && patience && closingSince(node.name, current, due, patience);
      if (since !== undefined) closing.set(node.name, since);
      // What is unknown about a node changes nothing on it.
      wanted.set(
        node,
        marksFor(group, assignment, since === undefined ? (due ?? current) : current),
      );
    }
  }
  const changes = nodes.flatMap((node): NodeChange[] => {
    const [before, after] = [marksOn(node, group), wanted.get(node) ?? UNMARKED];
    return bears(node, group, before, after) ? [] : [{ node, before, after }];
  });
  return { ...assigning, changes, closing };
}

/** A node's labels and taints after a change. Those of other keys stay, and so does a taint's time. */
export function afterChange(group: string, { node, after }: NodeChange): GroupNode {
  const marks = {
    [GROUP_PREFIX + group]: after.assignment,
    [PACK_LEFT_PREFIX + group]: after.pack,
  };
  const labels = Object.entries({ ...node.labels, ...marks }).filter(
    ([, value]) => value !== undefined,
  );
  const own = after.taints.map(
    (taint) => node.taints.find((old) => sameTaint(old, taint)) ?? taint,
  );
  const taints = [...node.taints.filter((taint) => !isTaintOf(group, taint)), ...own];
  return { ...node, labels: Object.fromEntries(labels) as GroupNode["labels"], taints };
}

/** It counts the nodes that bear each label in fact, whatever was planned. */
export function statusOfGroup(
  group: string,
  spec: GroupSpec,
  nodes: GroupNode[],
  error?: string,
): GroupStatus {
  const { matched, shares } = assign(group, spec, nodes);
  const members = groupBy(nodes.filter(matcherOf(spec)), (node) => assignmentOn(node, group) ?? "");
  const assignmentStates = shares.map(({ assignment: { name }, wanted }) => {
    const numAssigned = members.get(name)?.length ?? 0;
    return { name, numDesired: wanted, numAssigned, satisfied: numAssigned >= wanted };
  });
  const short = assignmentStates
    .filter(({ satisfied }) => !satisfied)
    .map(
      ({ name, numDesired, numAssigned }) =>
        `${name} has ${numAssigned} of ${counted(numDesired, "node")}.`,
    );
  const state = error ? "Error" : short.length > 0 ? "NotSatisfied" : "Satisfied";
  return {
    numMatched: matched,
    state,
    message: error ?? (short.join(" ") || undefined),
    assignmentStates,
  };
}
