import type { Named, Problem as ProblemView } from "@/lib/contract/common";
import type { Excluded } from "@/lib/engine/placement/binding";
import { explainExclusion } from "@/lib/engine/placement/exclusion";
import type { Problem } from "@/lib/engine/problem";

export function problemView({ code, message, cluster }: Problem): ProblemView {
  return { code, message, cluster };
}

export function exclusionView({
  cluster,
  reason,
}: Excluded): Named & { reason: string; message: string } {
  return {
    namespace: cluster.namespace,
    name: cluster.name,
    reason: reason.code,
    message: explainExclusion(cluster, reason),
  };
}
