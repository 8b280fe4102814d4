import { policyOf } from "@/lib/engine/overrides/policy";
import { REQUIRED_MARKER } from "@/lib/kube/admission";
import { configMaps } from "@/lib/model/core-resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/** Keeps a ConfigMap on the hub for as long as the policy is Required. Admission reads it. */
export function startPolicyMarker(runtime: Runtime): void {
  const { fleet } = runtime;
  const mark = async (): Promise<void> => {
    if (!fleet.fresh) return;
    const isMarked = (await fleet.hub.get(configMaps, REQUIRED_MARKER)) !== undefined;
    if (isMarked === (policyOf(fleet.state) === "Required")) return;
    const { apiVersion, kind } = configMaps;
    if (isMarked) await fleet.hub.delete(configMaps, REQUIRED_MARKER);
    else await fleet.hub.apply(configMaps, { apiVersion, kind, metadata: REQUIRED_MARKER });
  };
  const queue = queueFor(runtime, "policy", mark, { concurrency: 1 });
  fleet.state.hubs.onChange(() => queue.add("hub"));
  whenFresh(runtime, () => queue.add("hub"));
}
