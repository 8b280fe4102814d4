import { groupBy } from "@/lib/model/collections";
import { GROUP_PREFIX, PROTECTED_NODE } from "@/lib/model/node-marks";
import { byText } from "@/lib/model/object";
import type { Assignment, GroupSpec } from "@/lib/model/resources";
import { firstMiss, labelOf } from "@/lib/model/selector";
import type { GroupNode } from "./node";

export interface Share {
  assignment: Assignment;
  /** For the default assignment, what is left. */
  wanted: number;
  nodes: GroupNode[];
}

export interface Assigning {
  matched: number;
  /** By priority, and the default last. */
  shares: Share[];
}

/** A positive percentage asks for at least one node. */
export function wantedBy(
  { numDesired = 0, percentDesired = 0 }: Assignment,
  matched: number,
): number {
  return Math.max(
    numDesired,
    Math.floor((matched * percentDesired) / 100),
    Math.sign(percentDesired),
  );
}

export function matcherOf({ targetLabels }: GroupSpec): (node: GroupNode) => boolean {
  const miss = firstMiss({ matchLabels: targetLabels });
  return ({ labels }) => !miss(labels) && labelOf(labels, PROTECTED_NODE) !== "true";
}

export function assignmentOn(
  { labels }: Pick<GroupNode, "labels">,
  group: string,
): string | undefined {
  return labelOf(labels, GROUP_PREFIX + group);
}

/**
 * Shares the matching nodes out by priority. A node's label is the only memory: members stay as far
 * as their assignment may keep them, so no more labels change than must.
 */
export function assign(group: string, spec: GroupSpec, all: GroupNode[]): Assigning {
  const { assignments = [], defaultAssignment } = spec;
  const matched = all.filter(matcherOf(spec)).sort(byText(({ name }) => name));
  const members = groupBy(matched, (node) => assignmentOn(node, group) ?? "");

  let left = matched.length;
  const claims = assignments.map((assignment) => {
    const wanted = wantedBy(assignment, matched.length);
    const granted = Math.min(wanted, left);
    left -= granted;
    // The earliest names leave first.
    const own: GroupNode[] = members.get(assignment.name) ?? [];
    return { assignment, wanted, granted, nodes: own.slice(Math.max(0, own.length - granted)) };
  });

  const kept = new Set(claims.flatMap(({ nodes }) => nodes));
  const free = matched.filter((node) => !kept.has(node));
  // A node that would be relabelled anyway is taken before one that could stay as it is.
  const isAtRest = (node: GroupNode): boolean =>
    assignmentOn(node, group) === defaultAssignment?.name;
  const queue = [...free.filter((node) => !isAtRest(node)), ...free.filter(isAtRest)];
  let next = 0;
  const shares = claims.map(({ granted, nodes, ...claim }): Share => {
    const gained = queue.slice(next, (next += granted - nodes.length));
    return { ...claim, nodes: [...nodes, ...gained] };
  });
  if (defaultAssignment)
    shares.push({ assignment: defaultAssignment, wanted: left, nodes: queue.slice(next) });
  return { matched: matched.length, shares };
}
