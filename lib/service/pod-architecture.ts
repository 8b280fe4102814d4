import type { PodOutlook } from "@/lib/contract/pod-rules";
import { reasonToSkip } from "@/lib/engine/architectures/gate";
import { imagesOfWorkload, knownArchitectures } from "@/lib/engine/architectures/known";
import { choosesArchitecture, isGated } from "@/lib/engine/architectures/pod";
import type { Cluster } from "@/lib/engine/placement/cluster";
import type { HubState } from "@/lib/model/hub-state";
import { POD_LABEL, supportLabel } from "@/lib/model/multiarch";
import type { AnyObject } from "@/lib/model/object";
import { ARCHITECTURES } from "@/lib/model/resources";
import { podSpecOf } from "@/lib/model/workload";

type Finding = Omit<PodOutlook["architecture"], "images">;

const NONE_SHARED = { allowed: [], message: "Its images have no architecture in common." };
const CHOSEN = { message: "It chooses its architecture itself." };
const NO_CONFIG = {
  message: "The cluster has no ClusterPodPlacementConfig, so images are not inspected.",
};

/** What a cluster's ClusterPodPlacementConfig did to a pod that `exists`, or would do to a new one. */
export function architectureOf(
  state: HubState,
  cluster: Cluster,
  pod: AnyObject,
  exists: boolean,
): PodOutlook["architecture"] {
  const scope = state.inventories.get(cluster.key)?.spec.architectures?.scope;
  const images = imagesOfWorkload(pod);
  if (exists)
    return {
      images,
      ...(recordedOn(pod) ?? (scope ? { message: "Its images were not inspected." } : NO_CONFIG)),
    };
  if (!scope) return { images, ...NO_CONFIG };
  if (choosesArchitecture(podSpecOf(pod))) return { images, ...CHOSEN };
  const skipped = scope.unselected?.includes(pod.metadata.namespace ?? "")
    ? "the config does not select its namespace"
    : reasonToSkip(pod, {});
  if (skipped) return { images, message: `The cluster does not inspect its images: ${skipped}.` };
  const allowed = knownArchitectures(state, pod);
  if (!allowed)
    return {
      images,
      message: "The hub has not inspected these images. The cluster will, as the pod is created.",
    };
  return {
    images,
    ...(allowed.length > 0 ? { allowed, message: "Its images run there." } : NONE_SHARED),
  };
}

function recordedOn(pod: AnyObject): Finding | undefined {
  const { labels = {}, annotations = {} } = pod.metadata;
  const [gate, error, fallback] = [
    labels[POD_LABEL.gate],
    annotations[POD_LABEL.error],
    labels[POD_LABEL.fallback],
  ];
  const failure = error ? ` An image could not be inspected: ${error}` : "";
  if (isGated(pod)) return { message: `It is gated while its images are inspected.${failure}` };
  // The label stays where only the gate could be removed.
  if (gate === "gated") return { message: `It was released to any node.${failure}` };
  if (POD_LABEL.none in labels) return NONE_SHARED;
  if (fallback) return { allowed: [fallback], message: `That is the fallback.${failure}` };
  if (error) return { message: `It was released to any node.${failure}` };
  const allowed = ARCHITECTURES.filter((each) => supportLabel(each) in labels);
  if (allowed.length > 0) return { allowed, message: "Its images run there." };
  return choosesArchitecture(podSpecOf(pod)) ? CHOSEN : undefined;
}
