import { ARCHITECTURES } from "@/lib/model/kinds/pod-placement";
import {
  ARCHITECTURE_LABEL,
  GATE,
  POD_LABEL,
  PREFERENCE_SOURCES,
  supportLabel,
} from "@/lib/model/multiarch";
import type { AnyObject } from "@/lib/model/object";
import { PREFERRED, REQUIRED } from "@/lib/model/pod";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import { ALREADY_CHOSEN, type Config, preferencesOf } from "./gate";
import { namesArchitecture, preferredTerms, prefersArchitecture, requiredTerms } from "./pod";

type Fields = Record<string, unknown>;

const LONGEST_ERROR = 256;
const SOURCE = "ClusterPodPlacementConfig";

export interface PodEvent {
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

/** What has been learnt of a gated pod. */
export type Finding =
  | { is: "Supported"; architectures: string[] }
  | { is: "Failed"; error: string; attempts: number }
  /** Its author has chosen the architecture. */
  | { is: "Chosen" }
  | { is: "Ignored"; why: string };

/** One update of a pod, as a merge patch, and what to say once it is through. */
export interface PodUpdate {
  patch: object;
  events: PodEvent[];
}

/** Null removes a key. */
interface Changes {
  labels?: Record<string, string | null>;
  annotations?: Record<string, string | null>;
  nodeAffinity?: Fields;
  events: PodEvent[];
}

const normal = (reason: string, message: string): PodEvent => ({ type: "Normal", reason, message });
export const warning = (reason: string, message: string): PodEvent => ({
  type: "Warning",
  reason,
  message,
});

export const GATE_ADDED = normal("ArchAwareSchedGateAdded", `The pod waits at the gate ${GATE}.`);
const RELEASED: Changes = {
  labels: { [POD_LABEL.gate]: "removed" },
  events: [normal("ArchAwareSchedGateRemovalSuccess", "The scheduling gate is lifted.")],
};

/** Affinity, labels and the gate's removal, all in one update. */
export function release(pod: AnyObject, finding: Finding, config: Config): PodUpdate {
  const spec = fieldsOf(pod.spec);
  const preferences = finding.is === "Ignored" ? [] : preferring(spec, config);
  return updateOf(pod, [...requiring(spec, finding, config), ...preferences, RELEASED], true);
}

/** The least that lets a pod go, for when the API server refuses more. */
export function liftGate(pod: AnyObject): PodUpdate {
  return updateOf(pod, [{ events: RELEASED.events }], true);
}

/** Counts a failed attempt on a pod that stays gated for now. */
export function noteFailure(pod: AnyObject, failure: Finding & { is: "Failed" }): PodUpdate {
  return updateOf(pod, [failing(failure)], false);
}

function updateOf(pod: AnyObject, changes: Changes[], lifts: boolean): PodUpdate {
  const merged = (field: Exclude<keyof Changes, "events">): object | undefined => {
    const entries = changes.flatMap((change) => Object.entries(change[field] ?? {}));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const nodeAffinity = merged("nodeAffinity");
  const gates = itemsOf(fieldsOf(pod.spec).schedulingGates).filter(({ name }) => name !== GATE);
  const { resourceVersion } = pod.metadata;
  return {
    patch: {
      metadata: { resourceVersion, labels: merged("labels"), annotations: merged("annotations") },
      spec: lifts ? { schedulingGates: gates, affinity: nodeAffinity && { nodeAffinity } } : {},
    },
    events: changes.flatMap(({ events }) => events),
  };
}

function requiring(spec: Fields, finding: Finding, { fallbackArchitecture }: Config): Changes[] {
  switch (finding.is) {
    case "Ignored":
      return [{ events: [warning("ArchAwareGatedPodIgnored", `Left as it is: ${finding.why}.`)] }];
    case "Chosen":
      return [
        { events: [normal("ArchAwarePredicatesConflict", `Not inspected: ${ALREADY_CHOSEN}.`)] },
      ];
    case "Supported":
      return [RECOVERED, supporting(spec, finding.architectures)];
    case "Failed":
      return [
        failing(finding),
        ...(fallbackArchitecture ? [fallingBack(spec, fallbackArchitecture)] : []),
      ];
  }
}

const RECOVERED: Changes = {
  labels: { [POD_LABEL.error]: null },
  annotations: { [POD_LABEL.error]: null },
  events: [],
};

function failing({ error, attempts }: Finding & { is: "Failed" }): Changes {
  return {
    labels: { [POD_LABEL.error]: "", [POD_LABEL.errorCount]: String(attempts) },
    annotations: { [POD_LABEL.error]: error.slice(0, LONGEST_ERROR) },
    events: [warning("ArchAwareInspectionError", error)],
  };
}

function supporting(spec: Fields, architectures: string[]): Changes {
  if (architectures.length === 0) {
    const message = "Its images have no architecture in common, so no node will take it.";
    return {
      labels: { [POD_LABEL.affinity]: "set", [POD_LABEL.none]: "" },
      nodeAffinity: requiringOf(spec, { key: POD_LABEL.none, operator: "Exists" }),
      events: [warning("NoSupportedArchitecturesFound", message)],
    };
  }
  const marks = [
    architectures.length === 1 ? POD_LABEL.single : POD_LABEL.multi,
    ...ARCHITECTURES.filter((each) => architectures.includes(each)).map(supportLabel),
  ];
  return {
    labels: { [POD_LABEL.affinity]: "set", ...Object.fromEntries(marks.map((key) => [key, ""])) },
    nodeAffinity: requiringOf(spec, oneOf(architectures)),
    events: [normal("ArchAwarePredicateSet", `Its images run on ${architectures.join(", ")}.`)],
  };
}

function fallingBack(spec: Fields, architecture: string): Changes {
  const message = `It is sent to ${architecture}, the fallback architecture.`;
  return {
    labels: { [POD_LABEL.affinity]: "set", [POD_LABEL.fallback]: architecture },
    nodeAffinity: requiringOf(spec, oneOf([architecture])),
    events: [warning("ArchAwareFallbackPredicateSet", message)],
  };
}

function oneOf(values: string[]): Fields {
  return { key: ARCHITECTURE_LABEL, operator: "In", values };
}

/** Terms are alternatives, so each gets the expression. An empty one matches no node, and must not start to. */
function requiringOf(spec: Fields, expression: Fields): Fields {
  const terms = requiredTerms(spec).map((term) => {
    const expressions = itemsOf(term.matchExpressions);
    const isEmpty = expressions.length + itemsOf(term.matchFields).length === 0;
    if (isEmpty || namesArchitecture(term)) return term;
    return { ...term, matchExpressions: [...expressions, expression] };
  });
  const nodeSelectorTerms = terms.length > 0 ? terms : [{ matchExpressions: [expression] }];
  return { [REQUIRED]: { nodeSelectorTerms } };
}

function preferring(spec: Fields, config: Config): Changes[] {
  const preferences = preferencesOf(config);
  if (preferences.length === 0) return [];
  const sources = (suffix: string): Changes["annotations"] => ({
    [PREFERENCE_SOURCES]: preferences
      .map(({ architecture, weight }) => `${architecture}:${weight}:${SOURCE}${suffix}`)
      .join(),
  });
  if (prefersArchitecture(spec)) {
    const message = "It has a preference of its own for an architecture, so none is added.";
    const events = [normal("ArchAwarePreferredAffinityDuplicates", message)];
    return [{ annotations: sources(":skipped"), events }];
  }
  const added = preferences.map(({ architecture, weight }) => ({
    weight,
    preference: { matchExpressions: [oneOf([architecture])] },
  }));
  return [
    {
      labels: { [POD_LABEL.preferred]: "set" },
      annotations: sources(""),
      nodeAffinity: { [PREFERRED]: [...preferredTerms(spec), ...added] },
      events: [],
    },
  ];
}
