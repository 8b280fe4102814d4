import { liveCondition } from "@/lib/model/conditions";
import { type AnyObject, byText, dig } from "@/lib/model/object";
import { controllerOf, isOver } from "@/lib/model/pod";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import { failed, type State } from "./health";

const LONGEST_CAUSE = 400;

/** Why a pod does not run. */
export interface Trouble {
  text: string;
  /** Waiting will not mend it. */
  lasts: boolean;
  /** The name of the pod's controller, and the labels that tell its template. */
  owner?: string;
  revision?: string;
  generation?: string;
}

const LASTING = [
  "CrashLoopBackOff",
  "ErrImagePull",
  "ImagePullBackOff",
  "ErrImageNeverPull",
  "InvalidImageName",
  "CreateContainerConfigError",
  "CreateContainerError",
  "RunContainerError",
];

/** Undefined for a pod that is ready, has ended or is going. */
export function troubleOf(pod: AnyObject): Trouble | undefined {
  if (isOver(pod) || liveCondition(pod, "Ready")?.status === "True") return undefined;
  const { labels } = pod.metadata;
  const stuck = stuckContainerOf(pod);
  const scheduling = liveCondition(pod, "PodScheduled");
  const unscheduled = scheduling?.status === "False" && (scheduling.message || scheduling.reason);
  return {
    text: String(stuck ?? (unscheduled || "")).slice(0, LONGEST_CAUSE),
    lasts: stuck !== undefined,
    owner: controllerOf(pod)?.name,
    revision: labels?.["controller-revision-hash"],
    generation: labels?.["pod-template-generation"],
  };
}

function stuckContainerOf(pod: AnyObject): string | undefined {
  const containers = ["initContainerStatuses", "containerStatuses"].flatMap((list) =>
    itemsOf(dig(pod, "status", list)),
  );
  for (const container of containers) {
    const { reason, message } = fieldsOf(dig(container, "state", "waiting"));
    if (!LASTING.includes(String(reason))) continue;
    // A termination message is the app's own output, and may hold anything: it stays on the member.
    const exit = fieldsOf(dig(container, "lastState", "terminated"));
    const detail =
      reason === "CrashLoopBackOff" && exit.exitCode !== undefined
        ? `it last exited with ${String(exit.exitCode)} (${String(exit.reason ?? "Error")})`
        : message;
    return `container ${String(container.name)} is in ${String(reason)}${detail ? `: ${String(detail)}` : ""}`;
  }
  return undefined;
}

/** A pod of an older template says nothing about this generation. */
function isOfCurrentTemplate(live: AnyObject, { owner, revision, generation }: Trouble): boolean {
  if (live.kind === "StatefulSet") return revision === dig(live, "status", "updateRevision");
  if (live.kind === "DaemonSet")
    return generation === live.metadata.annotations?.["deprecated.daemonset.template.generation"];
  // A Deployment names its newest ReplicaSet only in this message.
  const progress = liveCondition(live, "Progressing")?.message;
  return live.kind !== "Deployment" || String(progress).includes(`"${owner}"`);
}

export interface TroubledPod {
  name: string;
  trouble: Trouble;
  /** Its latest Warning event. */
  warning?: string;
}

export interface Evidence {
  pods: TroubledPod[];
  /** The latest Warning event about the object since it was applied. */
  warning?: string;
}

/** The state of an object that is not ready, with the reason that its pods or events give. */
export function withCause(live: AnyObject, state: State, { pods, warning }: Evidence): State {
  const seen = Number(dig(live, "status", "observedGeneration") ?? Infinity);
  if (state.health === "Ready" || seen < (live.metadata.generation ?? 0)) return state;
  const current = pods
    .filter(({ trouble }) => isOfCurrentTemplate(live, trouble))
    .sort(byText(({ name }) => name));
  const stuck = current.find(({ trouble }) => trouble.lasts);
  const pod = stuck ?? current.find((each) => each.trouble.text || each.warning);
  const cause = pod ? pod.trouble.text || pod.warning : warning;
  if (!cause || state.message.includes(cause)) return state;

  const source = pod ? `Pod ${pod.name}` : "Last warning";
  const message = `${state.message} ${source}: ${cause.slice(0, LONGEST_CAUSE)}`;
  // A Job is meant to be tried again, and says itself when it has given up.
  return stuck && live.kind !== "Job" ? failed(message) : { ...state, message };
}
