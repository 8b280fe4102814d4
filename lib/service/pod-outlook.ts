import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/pod-rules";
import { requiredTerms } from "@/lib/engine/architectures/pod";
import { isExempt, OWN_POD } from "@/lib/engine/nodes/admission";
import { verdictOn } from "@/lib/engine/nodes/fit";
import {
  applyRules,
  bookOf,
  isProtected,
  PROTECTED_POD,
  readRule,
  rulesFor,
  type Ruling,
  rulingsOn,
} from "@/lib/engine/nodes/rules";
import { isRuled, obstacleTo } from "@/lib/engine/nodes/rules-report";
import { needsOf } from "@/lib/engine/placement/capacity/needs";
import { nodesOf } from "@/lib/engine/placement/capacity/nodes";
import { type Cluster, clusterOf } from "@/lib/engine/placement/cluster";
import { groupBy, uniqueBy } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import { readInput } from "@/lib/model/input";
import { ARCHITECTURE_LABEL } from "@/lib/model/multiarch";
import { GROUP_PREFIX } from "@/lib/model/node-marks";
import { type AnyObject, compareText, keyOf } from "@/lib/model/object";
import type { ClusterInventory, Rule } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import { fieldsOf, hasPods, itemsOf, podOf, podSpecOf } from "@/lib/model/workload";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { refusal } from "./failures";
import { visibleState } from "./hub-view";
import { some } from "./lists";
import { clusterAt } from "./lookups";
import { architectureOf } from "./pod-architecture";
import { whyUnruled } from "./pod-rules";

const NODES_SHOWN = 12;
const VERDICTS_SHOWN = 20;

type Report = ClusterInventory["spec"] | undefined;

export function testPod(
  { fleet }: Context,
  input: InputOf<typeof contract.testPod>,
): contract.PodOutlook {
  const state = visibleState(fleet);
  const cluster = clusterOf(clusterAt(state, input));
  const objects = readInput([{ name: "YAML", text: input.yaml }], "default").map(
    ({ object }) => object,
  );
  const [workload, another] = objects.filter(hasPods);
  if (!workload || another)
    throw refusal("BadRequest", "Give exactly one pod, or one workload that makes pods.");
  return foresee(
    state,
    cluster,
    workload,
    objects.flatMap((object) => readRule(object) ?? []),
  );
}

/** What a workload's next pod would meet. `drafts` take the place of the cluster's rules of their names. */
export function foresee(
  state: HubState,
  cluster: Cluster,
  workload: AnyObject,
  drafts: Rule[] = [],
): contract.PodOutlook {
  const report = state.inventories.get(cluster.key)?.spec;
  const { pod, rulings, notes } = ruled(report, podOf(workload), drafts);
  const { apiVersion, kind, metadata } = workload;
  // A DaemonSet's pods are not gated.
  const owner = { apiVersion, kind, name: metadata.name, uid: "", controller: true };
  const owned = { ...pod, metadata: { ownerReferences: [owner], ...pod.metadata } };
  const architecture = architectureOf(state, cluster, owned, false);
  return outlookOf(state, cluster, pod, { rulings, notes, architecture });
}

/** What a pod that exists has met. */
export function recount(state: HubState, cluster: Cluster, pod: AnyObject): contract.PodOutlook {
  const rulings = rulingsOn(pod);
  const today = ruled(state.inventories.get(cluster.key)?.spec, pod, []);
  const isMissed = ({ rule, field }: Ruling): boolean =>
    !rulings.some((each) => each.rule === rule && each.field === field);
  const missed = [...new Set(today.rulings.filter(isMissed).map(({ rule }) => rule))].map(
    (rule) =>
      `The rule ${rule} would apply today. This pod is older, or was created while the webhook was out of reach: replace it.`,
  );
  const architecture = architectureOf(state, cluster, pod, true);
  return outlookOf(state, cluster, pod, {
    rulings,
    notes: [...missed, ...today.notes],
    architecture,
  });
}

function ruled(
  report: Report,
  pod: AnyObject,
  drafts: Rule[],
): { pod: AnyObject; rulings: Ruling[]; notes: string[] } {
  const exemption = exemptionOf(report, pod);
  if (exemption) return { pod, rulings: [], notes: [exemption] };
  const all = uniqueBy([...drafts, ...(report?.rules?.items ?? [])], keyOf);
  const idle = rulesFor(
    groupBy(all, ({ namespace }) => namespace ?? ""),
    pod,
  ).filter((rule) => obstacleTo(rule, report));
  const notes = idle
    .slice(0, 5)
    .map(
      (rule) => `The rule ${keyOf(rule)} matches, but is not in force. ${obstacleTo(rule, report)}`,
    );
  // The pod of the trail is on its node by now, which is not how its rules met it.
  const unbound = pod.metadata.uid
    ? { ...pod, spec: { ...podSpecOf(pod), nodeName: undefined } }
    : pod;
  return { ...applyRules(bookOf(all.filter((rule) => !idle.includes(rule))), unbound), notes };
}

function exemptionOf(report: Report, pod: AnyObject): string | undefined {
  const { namespace = "" } = pod.metadata;
  if (!isRuled(report?.rules, namespace)) return whyUnruled(report?.rules?.optIn, namespace);
  if (isExempt(pod)) return `The label ${OWN_POD.key}=${OWN_POD.value} marks it as Berth's own.`;
  return isProtected(pod) ? `The label ${PROTECTED_POD} protects it from rules.` : undefined;
}

type Admitted = Pick<contract.PodOutlook, "notes" | "architecture"> & { rulings: Ruling[] };

function outlookOf(
  state: HubState,
  cluster: Cluster,
  pod: AnyObject,
  admitted: Admitted,
): contract.PodOutlook {
  const inventory = state.inventories.get(cluster.key);
  const spec = podSpecOf(pod);
  return {
    ...admitted,
    rulings: admitted.rulings.map((each) => ({
      ...each,
      yaml: toYaml({ [each.field]: spec[each.field] }),
    })),
    nodes: inventory && verdictsOn(inventory, pod, admitted.architecture.allowed),
    omittedNodes: inventory?.spec.omittedNodes ?? 0,
    groups: groupsOf(inventory?.spec, spec),
  };
}

function verdictsOn(
  inventory: ClusterInventory,
  pod: AnyObject,
  architectures?: string[],
): contract.PodOutlook["nodes"] {
  const needs = needsOf(pod);
  const verdicts = nodesOf(inventory).map((node) => {
    const architecture = labelOf(node.labels, ARCHITECTURE_LABEL) ?? "";
    const verdict =
      architectures && !architectures.includes(architecture)
        ? {
            fits: false,
            reason: `Is ${architecture || "of no known architecture"}, which its images do not support`,
          }
        : verdictOn(node, needs, podSpecOf(pod));
    return { ...verdict, name: node.name };
  });
  return [...groupBy(verdicts, ({ reason }) => reason).values()]
    .sort(([a], [b]) => Number(b.fits) - Number(a.fits) || compareText(a.reason, b.reason))
    .slice(0, VERDICTS_SHOWN)
    .map((same) => ({
      fits: same[0].fits,
      reason: same[0].reason,
      names: some(same, NODES_SHOWN, ({ name }) => name),
    }));
}

function groupsOf(report: Report, podSpec: Record<string, unknown>): contract.PodOutlook["groups"] {
  const { nodes = [], groups = [] } = report ?? {};
  const required = requiredTerms(podSpec)
    .flatMap(({ matchExpressions }) => itemsOf(matchExpressions))
    .flatMap(({ key, operator, values }) =>
      operator === "In" && Array.isArray(values) ? values.map((value) => [key, value]) : [],
    );
  const onNode = nodes.find(({ name }) => name === podSpec.nodeName)?.labels;
  const pairs = (
    onNode
      ? Object.entries(onNode)
      : [...Object.entries(fieldsOf(podSpec.nodeSelector)), ...required]
  ).map((pair) => pair.map(String));
  return uniqueBy(pairs, String).flatMap(([key = "", assignment = ""]) => {
    if (!key.startsWith(GROUP_PREFIX)) return [];
    const group = key.slice(GROUP_PREFIX.length);
    const reported = groups
      .find(({ name }) => name === group)
      ?.status?.assignmentStates?.find(({ name }) => name === assignment);
    const assigned =
      reported?.numAssigned ??
      nodes.filter(({ labels }) => labelOf(labels, key) === assignment).length;
    return { group, assignment, wanted: reported?.numDesired, assigned };
  });
}
