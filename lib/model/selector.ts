import type { LabelSelector } from "./kinds/fields";

type Labels = Record<string, string> | undefined;
export type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];

export function labelOf(labels: Labels, key: string): string | undefined {
  return labels && Object.hasOwn(labels, key) ? labels[key] : undefined;
}

function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  const equalities = Object.entries(matchLabels).map(([key, value]): Requirement => ({
    key,
    operator: "In",
    values: [value],
  }));
  return [...equalities, ...matchExpressions];
}

function passes({ key, operator, values = [] }: Requirement, labels: Labels): boolean {
  const value = labelOf(labels, key);
  if (operator === "Exists") return value !== undefined;
  if (operator === "DoesNotExist") return value === undefined;
  return (value !== undefined && values.includes(value)) === (operator === "In");
}

/** Compiles a selector to a function that gives the first test that some labels fail. */
export function firstMiss(
  selector: LabelSelector = {},
): (labels: Labels) => Requirement | undefined {
  const requirements = requirementsOf(selector);
  return (labels) => requirements.find((requirement) => !passes(requirement, labels));
}

export function matches(selector: LabelSelector | undefined, labels: Labels): boolean {
  return firstMiss(selector)(labels) === undefined;
}

/** As kubectl's -l flag would have it. */
export function formatRequirement({ key, operator, values = [] }: Requirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  if (values.length === 1) return `${key}${operator === "In" ? "=" : "!="}${values[0]}`;
  return `${key} ${operator.toLowerCase()} (${values.join(", ")})`;
}
