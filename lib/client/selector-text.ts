import { parseFilter } from "@/lib/model/filter";
import type { LabelSelector } from "@/lib/model/kinds/fields";
import { byText } from "@/lib/model/object";
import { formatRequirement, type Requirement } from "@/lib/model/selector";

/** As kubectl's -l flag takes it. Equal selectors give equal text, and one that picks all gives none. */
export function selectorText({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const equalities = Object.entries(matchLabels)
    .sort(byText(([key]) => key))
    .map(([key, value]) => `${key}=${value}`);
  return [...equalities, ...matchExpressions.map(formatRequirement)].join(", ");
}

export function parseSelector(text: string): { value: LabelSelector } | { mistake: string } {
  // A comma marks a lone key as a test, where a filter would take it for a word.
  const { words, tests, mistake } = parseFilter(text.trim().replace(/([^,])$/, "$1,"));
  if (mistake) return { mistake };
  if (words.length > 0) return { mistake: "Put a comma between two tests." };
  const labels = new Map<string, string>();
  const expressions: Requirement[] = [];
  for (const { operator, ...test } of tests) {
    if (operator === "Gt" || operator === "Lt")
      return { mistake: "A subscriber cannot compare numbers. List the values instead." };
    const [only, second] = operator === "In" ? (test.values ?? []) : [];
    if (only !== undefined && second === undefined && !labels.has(test.key))
      labels.set(test.key, only);
    else expressions.push({ ...test, operator });
  }
  return {
    value: {
      ...(labels.size > 0 && { matchLabels: Object.fromEntries(labels) }),
      ...(expressions.length > 0 && { matchExpressions: expressions }),
    },
  };
}

/** Also picks the clusters with this label. A second value of one key is an alternative to the first. */
export function withValue(selector: LabelSelector, key: string, value: string): LabelSelector {
  const { [key]: earlier, ...matchLabels } = selector.matchLabels ?? {};
  const tests = selector.matchExpressions ?? [];
  const known = tests.find((test) => test.key === key && test.operator === "In");
  const values = new Set([
    ...(known?.values ?? []),
    ...(earlier === undefined ? [] : [earlier]),
    value,
  ]);
  const others = tests.filter((test) => test !== known);
  const test = { key, operator: "In" as const, values: [...values] };
  const parsed = parseSelector(selectorText({ matchLabels, matchExpressions: [...others, test] }));
  return "value" in parsed ? parsed.value : selector;
}
