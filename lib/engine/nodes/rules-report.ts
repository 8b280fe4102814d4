import { type AnyObject, byText } from "@/lib/model/object";
import type { ClusterInventory, Rule, RulesReport } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { isSystemNamespace } from "./admission";
import { flawOf, ruledNamespaces } from "./rules";

/** These keep a ClusterInventory below an API server's limit on one object. */
const MOST_RULE_BYTES = 160 * 1024;
const MOST_EXCEPTIONS = 500;

const byPrecedence = byText(({ namespace = "", name }: Rule) => `${namespace} ${name}`);

/** What the hub is told of a member's rules. Cluster rules are the last to be left out. */
export function reportRules(
  rules: Rule[],
  namespaces: AnyObject[],
  optIn: boolean,
): RulesReport | undefined {
  if (rules.length === 0 && !optIn) return undefined;
  let bytes = 0;
  const items = rules
    .toSorted(byPrecedence)
    .filter((rule) => (bytes += JSON.stringify(rule).length) <= MOST_RULE_BYTES);
  const selector = ruledNamespaces(optIn);
  const exceptions = namespaces
    .filter(({ metadata }) => matches(selector, metadata.labels) === optIn)
    .map(({ metadata }) => metadata.name);
  return {
    items,
    omitted: rules.length - items.length || undefined,
    optIn: optIn || undefined,
    exceptions: exceptions.sort().slice(0, MOST_EXCEPTIONS),
  };
}

export function kindOfRule({ namespace }: Pick<Rule, "namespace">): string {
  return namespace ? "PodAssignmentRule" : "ClusterPodAssignmentRule";
}

/** Why a rule is not in force on a member, or would not be. A webhook that is untried is expected to work. */
export function obstacleTo(
  rule: Rule,
  inventory: ClusterInventory["spec"] | undefined,
): string | undefined {
  const flaw = flawOf(rule.spec);
  if (flaw) return `Pods would be refused with it: ${flaw}`;
  const unserved = inventory?.unserved?.find(({ kind }) => kind === kindOfRule(rule));
  return unserved?.message ?? inventory?.webhook?.message;
}

/** Whether a member applies rules in a namespace. */
export function isRuled(
  { optIn = false, exceptions = [] }: Partial<RulesReport> = {},
  namespace: string,
): boolean {
  return !isSystemNamespace(namespace) && exceptions.includes(namespace) === optIn;
}
