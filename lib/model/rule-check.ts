import { fieldIssue, type FieldIssue } from "./field-path";
import { checkLabelKey, checkLabels, checkLabelValue } from "./input-metadata";
import type { Affinity, NodeTerm, NodeTest, PodTerm } from "./kinds/affinity";
import type { LabelSelector, Toleration } from "./kinds/fields";
import type { RuleSpec } from "./kinds/pod-rules";
import { isNamespaceName, isSubdomain } from "./name-rules";
import { PREFERRED, REQUIRED } from "./pod";
import type { Path } from "./source";

/*
 * What an API server checks of a pod's scheduling fields, beyond their shape. A rule that fails here
 * would have its pods refused.
 */

type Check<T> = (value: T, at: Path) => FieldIssue[];

function unless(isValid: boolean, at: Path, complaint: string): FieldIssue[] {
  return isValid ? [] : [fieldIssue(at, complaint)];
}

function each<T>(items: T[] | undefined, at: Path, check: Check<T>): FieldIssue[] {
  return (items ?? []).flatMap((item, index) => check(item, [...at, index]));
}

const labelKey: Check<string> = (key, at) => checkLabelKey(at, key);
const labelValue: Check<string> = (value, at) => checkLabelValue(at, value);

const labelTest: Check<NodeTest> = ({ key, operator, values = [] }, at) => {
  const [fits, wanted] = operator.endsWith("In")
    ? [values.length > 0, "at least one value"]
    : operator === "Gt" || operator === "Lt"
      ? [values.length === 1 && /^\d+$/.test(values[0] ?? ""), "one whole number"]
      : [values.length === 0, "no values"];
  return [
    ...labelKey(key, [...at, "key"]),
    ...unless(fits, [...at, "values"], `must have ${wanted} for the operator ${operator}.`),
    ...each(values, [...at, "values"], labelValue),
  ];
};

const nameTest: Check<NodeTest> = ({ key, operator, values = [] }, at) =>
  unless(
    key === "metadata.name" &&
      operator.endsWith("In") &&
      values.length === 1 &&
      isSubdomain(values[0] ?? ""),
    at,
    "must test metadata.name, by In or NotIn, against one node's name.",
  );

const nodeTerm: Check<NodeTerm> = ({ matchExpressions, matchFields }, at) => [
  ...each(matchExpressions, [...at, "matchExpressions"], labelTest),
  ...each(matchFields, [...at, "matchFields"], nameTest),
];

const selector: Check<LabelSelector | undefined> = ({ matchLabels, matchExpressions } = {}, at) => [
  ...checkLabels([...at, "matchLabels"], matchLabels),
  ...each(matchExpressions, [...at, "matchExpressions"], labelTest),
];

const podTerm: Check<PodTerm> = (term, at) => {
  const { labelSelector: own, matchLabelKeys = [], mismatchLabelKeys = [] } = term;
  const taken = [
    ...Object.keys(own?.matchLabels ?? {}),
    ...(own?.matchExpressions ?? []).map(({ key }) => key),
    ...matchLabelKeys,
    ...mismatchLabelKeys,
  ];
  const addedKey: Check<string> = (key, where) => [
    ...labelKey(key, where),
    ...unless(own !== undefined, where, "needs a labelSelector."),
    ...unless(taken.indexOf(key) === taken.lastIndexOf(key), where, "is used twice in this term."),
  ];
  return [
    ...labelKey(term.topologyKey, [...at, "topologyKey"]),
    ...selector(own, [...at, "labelSelector"]),
    ...selector(term.namespaceSelector, [...at, "namespaceSelector"]),
    ...each(term.namespaces, [...at, "namespaces"], (name, where) =>
      unless(isNamespaceName(name), where, "is not a valid name for a namespace."),
    ),
    ...each(matchLabelKeys, [...at, "matchLabelKeys"], addedKey),
    ...each(mismatchLabelKeys, [...at, "mismatchLabelKeys"], addedKey),
  ];
};

const affinity: Check<Affinity | undefined> = (all = {}, at) => [
  ...each(
    all.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms,
    [...at, "nodeAffinity", REQUIRED, "nodeSelectorTerms"],
    nodeTerm,
  ),
  ...each(
    all.nodeAffinity?.[PREFERRED],
    [...at, "nodeAffinity", PREFERRED],
    ({ preference }, where) => nodeTerm(preference, [...where, "preference"]),
  ),
  ...(["podAffinity", "podAntiAffinity"] as const).flatMap((kind) => [
    ...each(all[kind]?.[REQUIRED], [...at, kind, REQUIRED], podTerm),
    ...each(all[kind]?.[PREFERRED], [...at, kind, PREFERRED], ({ podAffinityTerm }, where) =>
      podTerm(podAffinityTerm, [...where, "podAffinityTerm"]),
    ),
  ]),
];

const toleration: Check<Toleration> = (
  { key, operator, value = "", effect, tolerationSeconds },
  at,
) => [
  ...(key
    ? labelKey(key, [...at, "key"])
    : unless(operator === "Exists", [...at, "operator"], "must be Exists where there is no key.")),
  ...(operator === "Exists"
    ? unless(value === "", [...at, "value"], "must be empty for the operator Exists.")
    : labelValue(value, [...at, "value"])),
  ...unless(
    tolerationSeconds === undefined || effect === "NoExecute",
    [...at, "tolerationSeconds"],
    "needs the effect NoExecute.",
  ),
];

export function checkRule({ scheduling }: RuleSpec): FieldIssue[] {
  const at = ["spec", "scheduling"];
  return [
    ...checkLabels([...at, "nodeSelector"], scheduling.nodeSelector),
    ...affinity(scheduling.affinity, [...at, "affinity"]),
    ...each(scheduling.tolerations, [...at, "tolerations"], toleration),
  ];
}
