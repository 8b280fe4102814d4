import { oncePerObject } from "@/lib/model/collections";
import { feedOf, objectIdentity } from "@/lib/model/feed";
import { labelSelector, type Taint, type Toleration } from "@/lib/model/kinds/fields";
import { ARCHITECTURE_LABEL } from "@/lib/model/multiarch";
import { type AnyObject, dig } from "@/lib/model/object";
import { REQUIRED } from "@/lib/model/pod";
import type { Amounts } from "@/lib/model/quantity";
import { labelOf, matches, matchesTerm } from "@/lib/model/selector";
import { fieldsOf, itemsOf, podRequests, podSpecOf } from "@/lib/model/workload";
import type { Ruling } from "../../nodes/rules";
import { keepsOff } from "../taints";
import { type Quota, quotaOf } from "./quota";

export const HOSTNAME = "kubernetes.io/hostname";
const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

export interface NodeFacts {
  name: string;
  ready: boolean;
  cordoned: boolean;
  /** Absent for the stand-in of a cluster without an inventory, which passes every selector. */
  labels?: Record<string, string>;
  taints: Taint[];
}

export type Rejection = "NotReady" | "Cordoned" | "Tainted" | "NotSelected" | "WrongArchitecture";

/** What one replica of a workload asks of a node. */
export interface Needs {
  /** The workload, as inventories name it. */
  identity: string;
  /** In the scheduler's units, with one `pods`. */
  requests: [resource: string, amount: number][];
  /** The same requests, in the form that is quick to compare. */
  quota: Quota;
  rejects(node: NodeFacts): Rejection | undefined;
  /** The node label of which each value takes only one replica: by a host port, or anti-affinity. */
  onePer?: string;
  /** It has required rules about other pods, which an inventory cannot answer. */
  hasUncountedRules: boolean;
  /** The fields that the cluster's pod rules set. */
  rulings?: Ruling[];
}

/** The scheduler counts thousandths of a CPU and whole units of all else, rounding up. */
export function inSchedulerUnits(amounts: Amounts): [string, number][] {
  return [...amounts].map(([resource, billionths]) => {
    const unit = resource === "cpu" ? 1_000_000n : 1_000_000_000n;
    return [resource, Number((billionths + unit - 1n) / unit)];
  });
}

export const needsOf = oncePerObject((workload: AnyObject): Needs => {
  const pod = podSpecOf(workload);
  const requests = inSchedulerUnits(podRequests(pod)).filter(([, amount]) => amount > 0);
  requests.push(["pods", 1]);
  const apart = required(pod, "podAntiAffinity");
  const fromItself = apart.filter((term) => selectsItself(term, workload));
  // The wider a domain, the fewer there are, and none is narrower than a node.
  const keys = [
    ...fromItself.map(({ topologyKey }) => String(topologyKey)),
    ...(hasHostPort(pod) ? [HOSTNAME] : []),
  ];
  const spreads = itemsOf(pod.topologySpreadConstraints).some(
    ({ whenUnsatisfiable }) => whenUnsatisfiable === "DoNotSchedule",
  );
  return {
    identity: objectIdentity(feedOf(workload)),
    requests,
    quota: quotaOf(new Map(requests)),
    rejects: rejecterFor(pod),
    onePer: keys.find((key) => key !== HOSTNAME) ?? keys[0],
    hasUncountedRules:
      spreads || apart.length > fromItself.length || required(pod, "podAffinity").length > 0,
  };
});

/** The same needs, for images that run only on these architectures. */
export function onlyOn(needs: Needs, architectures: string[]): Needs {
  const rejects: Needs["rejects"] = (node) =>
    node.labels && !architectures.includes(labelOf(node.labels, ARCHITECTURE_LABEL) ?? "")
      ? "WrongArchitecture"
      : needs.rejects(node);
  return { ...needs, rejects };
}

type Fields = Record<string, unknown>;

function required(pod: Fields, kind: "podAffinity" | "podAntiAffinity"): Fields[] {
  return itemsOf(dig(pod, "affinity", kind, REQUIRED));
}

function selectsItself(
  { labelSelector: written, namespaces }: Fields,
  workload: AnyObject,
): boolean {
  const selector = labelSelector.safeParse(written).data;
  const labels = fieldsOf(dig(workload, "spec", "template", "metadata", "labels")) as Record<
    string,
    string
  >;
  const isElsewhere =
    Array.isArray(namespaces) &&
    namespaces.length > 0 &&
    !namespaces.includes(workload.metadata.namespace);
  return selector !== undefined && !isElsewhere && matches(selector, labels);
}

/** Whether a pod may have a rule that keeps its like off its node. */
export function mayKeepApart(pod: Fields): boolean {
  return hasHostPort(pod) || required(pod, "podAntiAffinity").length > 0;
}

function hasHostPort(pod: Fields): boolean {
  const ports = itemsOf(pod.containers).flatMap((container) => itemsOf(container.ports));
  return ports.some((port) => Boolean(port.hostPort) || pod.hostNetwork === true);
}

function rejecterFor(pod: Fields): Needs["rejects"] {
  const tolerations = itemsOf(pod.tolerations) as Toleration[];
  const bars = (taint: Taint): boolean => keepsOff(taint, tolerations);
  const wanted = Object.entries(fieldsOf(pod.nodeSelector));
  const affinity = dig(pod, "affinity", "nodeAffinity", REQUIRED);
  const terms = itemsOf(dig(affinity, "nodeSelectorTerms"));
  const selects = ({ name, labels }: NodeFacts): boolean =>
    !labels ||
    ((!pod.nodeName || pod.nodeName === name) &&
      wanted.every(([key, value]) => labelOf(labels, key) === value) &&
      (!affinity || terms.some((term) => matchesTerm(term, labels, name))));

  return (node) => {
    if (!selects(node)) return "NotSelected";
    if (!node.ready) return "NotReady";
    if (node.cordoned && bars(CORDON)) return "Cordoned";
    return node.taints.some(bars) ? "Tainted" : undefined;
  };
}
