import { z } from "zod";
import { groupBy, oncePerObject } from "@/lib/model/collections";
import { parseJson } from "@/lib/model/json";
import type { Affinity, NodeTest } from "@/lib/model/kinds/affinity";
import { VALET } from "@/lib/model/kinds/define";
import type { LabelSelector, Toleration } from "@/lib/model/kinds/fields";
import { fitAsAnnotations } from "@/lib/model/limits";
import { type AnyObject, byText, dig, keyOf } from "@/lib/model/object";
import { isDaemon, REQUIRED } from "@/lib/model/pod";
import { type PodAssignmentRule, type Rule, type RuleSpec, ruleSpec } from "@/lib/model/resources";
import { checkRule } from "@/lib/model/rule-check";
import { labelOf } from "@/lib/model/selector";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import { tolerates } from "../placement/taints";

export const PROTECTED_POD = "pod.initializer.kube-valet.io/protected";
export const OPT_IN = "kube-valet.io/enabled";
export const OPT_OUT = "kube-valet.io/ignore";
/** On a pod: its `Ruling[]`, as JSON. */
export const RULINGS = "berth.dev/pod-rules";

const FIELDS = ["nodeSelector", "affinity", "tolerations"] as const;
export type RuledField = (typeof FIELDS)[number];

/** Who set one field of a pod. A rule goes by `namespace/name`, and a cluster rule by its name. */
const ruling = z.object({
  field: z.enum(FIELDS),
  rule: z.string(),
  /** The other matching rules that set it, the nearest rival first. */
  beat: z.array(z.string()),
  /** The pod had a value of its own. */
  replaced: z.boolean(),
});
export type Ruling = z.output<typeof ruling>;

/** The rules that can apply, by namespace and then by name. Cluster rules are under "". */
export type RuleBook = ReadonlyMap<string, Rule[]>;

export function ruleOf({ metadata: { namespace, name }, spec }: PodAssignmentRule): Rule {
  return { namespace, name, spec };
}

export function isRuleKind({ apiVersion, kind }: Pick<AnyObject, "apiVersion" | "kind">): boolean {
  return apiVersion === VALET && kind.endsWith("PodAssignmentRule");
}

/** Undefined for any other feed, and for one whose shape a member would refuse. */
export const readRule = oncePerObject((feed: AnyObject): Rule | undefined => {
  const spec = isRuleKind(feed) ? ruleSpec.safeParse(feed.spec).data : undefined;
  const namespace = feed.kind === "PodAssignmentRule" ? feed.metadata.namespace : undefined;
  return spec && { namespace, name: feed.metadata.name, spec };
});

/** Why an API server would refuse the pods that a rule changed. Such a rule is left out. */
export const flawOf = oncePerObject((spec: RuleSpec) => checkRule(spec)[0]?.message);

export function bookOf(rules: Rule[]): RuleBook {
  const sound = rules.filter(({ spec }) => !flawOf(spec)).sort(byText(({ name }) => name));
  return groupBy(sound, ({ namespace }) => namespace ?? "");
}

export function ruledNamespaces(optIn: boolean): LabelSelector {
  const asks = optIn ? [{ key: OPT_IN, operator: "Exists" as const }] : [];
  return { matchExpressions: [...asks, { key: OPT_OUT, operator: "DoesNotExist" }] };
}

export const fieldsSetBy = oncePerObject(({ scheduling }: RuleSpec): RuledField[] =>
  FIELDS.filter((field) =>
    field === "affinity" ? scheduling.affinity !== undefined : isFilled(scheduling[field]),
  ),
);

function isFilled(value: unknown): boolean {
  return Object.keys(value ?? {}).length > 0;
}

const targetsOf = oncePerObject(({ targetLabels = {} }: RuleSpec) => Object.entries(targetLabels));

function targets({ spec }: Rule, labels: Record<string, string> | undefined): boolean {
  return targetsOf(spec).every(([key, value]) => labelOf(labels, key) === value);
}

export function isProtected({ metadata }: AnyObject): boolean {
  return labelOf(metadata.labels, PROTECTED_POD) === "true";
}

/** In the order in which they apply: the last to set a field wins it. */
export function rulesFor(book: RuleBook, pod: AnyObject): Rule[] {
  if (isProtected(pod)) return [];
  const { namespace, labels } = pod.metadata;
  const inScope = [...(book.get("") ?? []), ...((namespace && book.get(namespace)) || [])];
  return inScope.filter((rule) => targets(rule, labels));
}

/** A pod that no rule changes comes back as it is. */
export function applyRules(book: RuleBook, pod: AnyObject): { pod: AnyObject; rulings: Ruling[] } {
  const matching = rulesFor(book, pod).reverse();
  if (matching.length === 0) return { pod, rulings: [] };
  const own = fieldsOf(pod.spec);
  const spec = { ...own };
  const rulings: Ruling[] = [];
  // A kubelet fails a pod that names its node and then does not select it.
  for (const field of own.nodeName ? (["tolerations"] as const) : FIELDS) {
    const [winner, ...losers] = matching.filter((rule) => fieldsSetBy(rule.spec).includes(field));
    if (!winner) continue;
    const { value, replaced } = MERGERS[field](winner.spec.scheduling, pod);
    spec[field] = value;
    rulings.push({ field, rule: keyOf(winner), beat: losers.map(keyOf), replaced });
  }
  return { pod: rulings.length > 0 ? { ...pod, spec } : pod, rulings };
}

const MERGERS: Record<
  RuledField,
  (rule: RuleSpec["scheduling"], pod: AnyObject) => { value: unknown; replaced: boolean }
> = {
  nodeSelector: ({ nodeSelector }, pod) => ({
    value: nodeSelector,
    replaced: isFilled(dig(pod, "spec", "nodeSelector")),
  }),
  affinity({ affinity = {} }, pod) {
    const pin = pinOf(pod);
    return pin
      ? { value: pinned(affinity, pin), replaced: false }
      : { value: affinity, replaced: isFilled(dig(pod, "spec", "affinity")) };
  },
  tolerations({ tolerations = [] }, pod) {
    const own = itemsOf(dig(pod, "spec", "tolerations")) as Toleration[];
    const system = own.filter((each) => isSystemToleration(each, pod));
    const isCovered = ({ key = "", effect }: Toleration): boolean =>
      Boolean(effect) &&
      tolerations.some((each) => tolerates(each, { key, effect: effect || "NoSchedule" }));
    // A daemon must outlast any trouble on its node, however soon the rule gives up.
    const value = isDaemon(pod)
      ? [...system, ...tolerations]
      : [...tolerations, ...system.filter((each) => !isCovered(each))];
    return { value, replaced: own.length > system.length };
  },
};

/** The test by which a DaemonSet's controller ties a pod to its node. */
function pinOf(pod: AnyObject): NodeTest | undefined {
  if (!isDaemon(pod)) return undefined;
  const terms = itemsOf(
    dig(pod, "spec", "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"),
  );
  const tests = terms.flatMap(({ matchFields }) => itemsOf(matchFields)) as NodeTest[];
  return tests.find(({ key, operator }) => key === "metadata.name" && operator === "In");
}

/** Terms are alternatives, so each needs the pin. It goes first, where the controller looks for it. */
function pinned(affinity: Affinity, pin: NodeTest): Affinity {
  const terms = affinity.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms ?? [{}];
  const nodeSelectorTerms = terms.map((term) => ({
    ...term,
    matchFields: [pin, ...(term.matchFields ?? [])],
  }));
  return {
    ...affinity,
    nodeAffinity: { ...affinity.nodeAffinity, [REQUIRED]: { nodeSelectorTerms } },
  };
}

/** Nothing marks the tolerations that Kubernetes adds, so they are known by their form. */
function isSystemToleration(
  { key = "", operator, effect, tolerationSeconds }: Toleration,
  pod: AnyObject,
): boolean {
  if (operator !== "Exists") return false;
  if (/^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(key))
    return effect === "NoExecute" && (tolerationSeconds !== undefined || isDaemon(pod));
  if (effect !== "NoSchedule") return false;
  if (key.startsWith("node.kubernetes.io/"))
    return isDaemon(pod) || key.endsWith("/memory-pressure");
  const containers = ["containers", "initContainers"].flatMap((list) =>
    itemsOf(dig(pod, "spec", list)),
  );
  return (
    key.includes("/") &&
    containers.some((each) => dig(each, "resources", "limits", key) !== undefined)
  );
}

const MOST_BEATEN = 5;

/** The pod as the webhook admits it: with its rulings on record, where its annotations have room. */
export function admitByRules(book: RuleBook, sent: AnyObject): AnyObject {
  const { pod, rulings } = applyRules(book, sent);
  const { [RULINGS]: copied, ...others } = pod.metadata.annotations ?? {};
  if (rulings.length === 0 && copied === undefined) return pod;
  const record = JSON.stringify(
    rulings.map((each) => ({ ...each, beat: each.beat.slice(0, MOST_BEATEN) })),
  );
  const recorded = { ...others, [RULINGS]: record };

  const annotations = rulings.length > 0 && fitAsAnnotations(recorded) ? recorded : others;
  return { ...pod, metadata: { ...pod.metadata, annotations } };
}

/** Anyone who may edit a pod may have written its record. */
export function rulingsOn({ metadata }: AnyObject): Ruling[] {
  const record = parseJson(metadata.annotations?.[RULINGS] ?? "");
  return z.array(ruling).max(FIELDS.length).safeParse(record).data ?? [];
}
