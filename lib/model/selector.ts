import type { LabelSelector } from "./kinds/fields";
import { itemsOf } from "./workload";

type Labels = Record<string, string> | undefined;
export type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];
/** Nodes, and kubectl's -l flag, can also compare numbers. */
export type NodeRequirement = Omit<Requirement, "operator"> & {
  operator: Requirement["operator"] | "Gt" | "Lt";
};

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
  return (labels) => {
    for (const requirement of requirements) if (!passes(requirement, labels)) return requirement;
    return undefined;
  };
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

export function formatSelector(selector: LabelSelector): string {
  return requirementsOf(selector).map(formatRequirement).join(", ") || "every cluster";
}

/**
 * A node selector term, over the labels and the name of a node or a cluster. An empty term matches
 * nothing. It may come from any feed, so its shape is not trusted.
 */
export function matchesTerm(term: Record<string, unknown>, labels: Labels, name: string): boolean {
  const [expressions, fields] = [itemsOf(term.matchExpressions), itemsOf(term.matchFields)];
  return (
    expressions.length + fields.length > 0 &&
    expressions.every((test) => passesTest(test, labels)) &&
    fields.every((test) => passesTest(test, { "metadata.name": name }))
  );
}

export function passesTest(
  { key, operator, values: written }: Record<string, unknown>,
  labels: Labels,
): boolean {
  const values = Array.isArray(written) ? written.map(String) : [];
  if (operator !== "Gt" && operator !== "Lt")
    return passes({ key: String(key), operator, values } as Requirement, labels);
  const [actual, bound] = [labelOf(labels, String(key)), values[0]].map((text) =>
    /^[+-]?\d+$/.test(text ?? "") ? Number(text) : NaN,
  );
  return operator === "Gt" ? Number(actual) > Number(bound) : Number(actual) < Number(bound);
}
