import type { GroupImpact } from "@/lib/contract/node-groups";
import { keyOf } from "@/lib/model/object";
import { indent, rest, table } from "./layout";
import { bad, type Line, quiet, strong, warning } from "./terminal";

export function groupLines({
  cluster,
  group,
  assignments,
  nodes,
  evictions,
  unknown,
}: GroupImpact): Line[] {
  const short = assignments.filter(({ wanted, after }) => after < wanted);
  return [
    [strong(`Nodes of ${group} on ${cluster}`)],
    ...indent([
      ...table(
        evictions.items.map((pod) => [
          bad("Evict"),
          keyOf(pod),
          `from ${pod.node}${pod.afterSeconds > 0 ? `, after ${pod.afterSeconds} s` : ""}`,
        ]),
      ),
      ...rest(evictions),
      ...table(nodes.items.map(({ name, before, after }) => [name, `${before} → ${after}`])),
      ...(nodes.total === 0 ? [[quiet("No node changes.")]] : rest(nodes)),
      ...short.map(({ name, wanted, after }) => [
        warning(`${name} would have ${after} of the ${wanted} that it wants.`),
      ]),
      ...(unknown ? [[warning(unknown)]] : []),
    ]),
  ];
}
