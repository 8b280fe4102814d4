import type { Toleration } from "@/lib/model/kinds/fields";
import { PACK_LEFT_PREFIX } from "@/lib/model/node-marks";
import { labelOf } from "@/lib/model/selector";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import type { Needs } from "../placement/capacity/needs";
import { fitOn, type Node } from "../placement/capacity/nodes";
import { amountIn } from "../placement/capacity/quota";
import { REJECTED } from "../placement/capacity/shortage";
import { formatTaint, keepsOff } from "../placement/taints";

export interface NodeVerdict {
  fits: boolean;
  reason: string;
}

/** Placement's own verdict on a node, in words that name the selector, taint or resource behind it. */
export function verdictOn(node: Node, needs: Needs, podSpec: Record<string, unknown>): NodeVerdict {
  if (fitOn(node, needs) === 0) return { fits: false, reason: whyNot(node, needs, podSpec) };
  const isHeld = Object.entries(node.labels ?? {}).some(
    ([key, state]) => key.startsWith(PACK_LEFT_PREFIX) && state === "Deny",
  );
  return {
    fits: true,
    reason: isHeld ? "Has room, but PackLeft holds it back until others fill" : "Has room",
  };
}

function whyNot(node: Node, needs: Needs, podSpec: Record<string, unknown>): string {
  const rejection = needs.rejects(node);
  if (rejection === "NotSelected") {
    const missing = Object.entries(fieldsOf(podSpec.nodeSelector)).find(
      ([key, value]) => labelOf(node.labels, key) !== value,
    );
    if (missing) return `Lacks the label ${missing.join("=")}`;
    return podSpec.nodeName
      ? "Is not the node that the pod names"
      : "Fails the pod's node affinity";
  }
  const tolerations = itemsOf(podSpec.tolerations) as Toleration[];
  const barring = node.taints.find((taint) => keepsOff(taint, tolerations));
  if (rejection === "Tainted" && barring)
    return `Has the taint ${formatTaint(barring)}, which is not tolerated`;
  if (rejection) return `Is ${REJECTED[rejection]}`;
  const [short = "pods"] =
    needs.requests.find(([resource, amount]) => amountIn(node, resource) < amount) ?? [];
  return short === "pods" ? "Has no free pod slot" : `Has too little free ${short}`;
}
