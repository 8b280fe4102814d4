import { sameJson } from "@/lib/model/digest";
import { type AnyObject, dig } from "@/lib/model/object";

const ROLLING_KINDS = ["Deployment", "StatefulSet", "DaemonSet"];

/** Whether its controller will replace a workload's pods. A changed ConfigMap or Secret restarts nothing. */
export function restartsPods(before: AnyObject | undefined, after: AnyObject | undefined): boolean {
  if (!before || after?.apiVersion !== "apps/v1" || !ROLLING_KINDS.includes(after.kind))
    return false;
  const waits =
    dig(after, "spec", "paused") === true ||
    dig(after, "spec", "updateStrategy", "type") === "OnDelete";
  const hasPods = dig(before, "spec", "replicas") !== 0;
  return (
    hasPods && !waits && !sameJson(dig(before, "spec", "template"), dig(after, "spec", "template"))
  );
}
