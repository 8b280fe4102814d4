import { z } from "zod";
import {
  fieldIssue,
  type FieldIssue,
  formatPath,
  mustBeText,
  nearest,
  typeOf,
  unknownField,
} from "./field-path";
import { checkLabelKey, checkLabels, checkLabelValue } from "./input-metadata";
import type { Kind } from "./kinds/define";
import type { LabelSelector } from "./kinds/fields";
import { type AnyObject, dig, isRecord } from "./object";
import { parseQuantity } from "./quantity";
import { hubKinds, type OverrideSpec, type Stage, type SubscriptionSpec } from "./resources";
import type { Path } from "./source";

const EXPECTED: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
};

/** Says why an object of one of the hub's groups is of no kind that users may write. */
export function refuseHubKind(apiVersion: string, kind: string): FieldIssue {
  const known = hubKinds.find((candidate) => candidate.kind === kind);
  if (known && known.apiVersion !== apiVersion) {
    return fieldIssue(["apiVersion"], `of a ${kind} must be ${known.apiVersion}.`);
  }
  if (known) return { path: ["kind"], message: `Berth writes every ${kind} itself.` };
  const written = hubKinds.filter(({ userWritten }) => userWritten).map((at) => at.kind);
  const near = nearest(kind, written);
  const hint = near ? `Did you mean ${near}?` : `It takes ${written.join(", ")}.`;
  return { path: ["kind"], message: `Berth has no kind ${kind} in ${apiVersion}. ${hint}` };
}

/** Checks a hub object against its kind, and fills in the defaults. */
export function checkBody(
  kind: Kind,
  object: AnyObject,
): { object: AnyObject; issues: FieldIssue[] } {
  const { apiVersion, kind: name, metadata, ...fields } = object;
  const body = withoutNulls(fields);
  completeConditions(dig(body, "status", "conditions"));
  const result = kind.body.safeParse(body, { reportInput: true });
  if (!result.success) return { object, issues: explainAll(kind.body, result.error.issues) };
  return {
    object: { apiVersion, kind: name, metadata, ...result.data },
    // The body as written: parsing drops a key named `__proto__` without a word.
    issues: [...checkSelectors(dig(body, "spec")), ...checkQuantities(dig(body, "status"))],
  };
}

/**
 * Null means absent, as for an API server. Not so in `matchLabels`, where a forgotten value would
 * quietly pick every cluster, nor in a Manifest's template or a work's manifests, which are kept as
 * they are.
 */
function withoutNulls(value: unknown, field?: string): unknown {
  if (field === "manifests") return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item));
  if (!isRecord(value) || field === "matchLabels" || field === "template") return value;
  const present = Object.entries(value).filter(([, at]) => at !== null);
  return Object.fromEntries(present.map(([key, at]) => [key, withoutNulls(at, key)]));
}

/** In a file for an offline plan, a cluster's condition needs only its type and status. */
function completeConditions(conditions: unknown): void {
  if (!Array.isArray(conditions)) return;
  for (const condition of conditions.filter(isRecord)) {
    condition.reason ??= "";
    condition.message ??= "";
    condition.lastTransitionTime ??= "1970-01-01T00:00:00Z";
  }
}

function explainAll(schema: z.ZodType, issues: z.core.$ZodIssue[]): FieldIssue[] {
  const meant = new Set<string>();
  const unknown = issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return [];
    const path = issue.path as Path;
    const known = fieldsAt(schema, path);
    for (const key of issue.keys) meant.add([...path, nearest(key, known)].join());
    return issue.keys.map((key) => explainUnknown(schema, path, key));
  });
  // A misspelt field is one mistake, not an unknown field and a missing one.
  const others = issues.filter(
    (issue) =>
      issue.code !== "unrecognized_keys" &&
      !(issue.input === undefined && meant.has(issue.path.join())),
  );
  return [...unknown, ...others.map(explain)];
}

function explainUnknown(schema: z.ZodType, path: Path, key: string): FieldIssue {
  const isMisplaced = path.some((_, end) => fieldsAt(schema, path.slice(0, end)).includes(key));
  if (!isMisplaced) return unknownField(path, key, fieldsAt(schema, path));
  const issue = unknownField(path, key, []);
  return { ...issue, message: `${issue.message} It belongs further out: check its indentation.` };
}

/** The library's own messages are for programmers. Like them, these never quote the value. */
function explain(issue: z.core.$ZodIssue): FieldIssue {
  const path = issue.path as Path;
  if (issue.input === undefined) {
    const hint = path.at(-1) === "clusterAffinity" ? " Write {} to pick every cluster." : "";
    return fieldIssue(path, `is required.${hint}`);
  }
  switch (issue.code) {
    case "invalid_type":
      return explainType(path, issue.expected, issue.input);
    case "invalid_value":
      return fieldIssue(path, `must be one of ${issue.values.filter(Boolean).join(", ")}.`);
    case "too_small":
      return fieldIssue(path, `must ${bound(issue.origin, "at least", issue.minimum)}.`);
    case "too_big":
      return fieldIssue(path, `must ${bound(issue.origin, "at most", issue.maximum)}.`);
    case "invalid_format":
      return fieldIssue(path, `must match ${issue.pattern ?? issue.format}.`);
    case "custom":
      return { path, message: `${formatPath(path)}: ${issue.message}.` };
    default:
      return fieldIssue(path, "is not valid.");
  }
}

function explainType(path: Path, expected: string, value: unknown): FieldIssue {
  if (expected === "int") return fieldIssue(path, `must be ${EXPECTED.int}.`);
  if (expected !== "string") {
    return fieldIssue(path, `must be ${EXPECTED[expected] ?? expected}, but is ${typeOf(value)}.`);
  }
  const issue = mustBeText(path, value);
  const isPatch = path[1] === "overrides" && path.at(-1) === "value" && typeof value === "object";
  const hint = isPatch ? ' Write "value: |" and indent the patch below it.' : "";
  return { path, message: issue.message + hint };
}

function bound(origin: string, side: string, limit: number | bigint): string {
  if (origin === "string") return `have ${side} ${limit} characters`;
  return origin === "array" ? `have ${side} ${limit} entries` : `be ${side} ${limit}`;
}

function fieldsAt(schema: unknown, path: Path): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) {
    return fieldsAt(schema.unwrap(), path);
  }
  const [step, ...rest] = path;
  if (schema instanceof z.ZodArray) return step === undefined ? [] : fieldsAt(schema.element, rest);
  if (!(schema instanceof z.ZodObject)) return [];
  return step === undefined ? Object.keys(schema.shape) : fieldsAt(schema.shape[step], rest);
}

/** One that cannot be read would count as no room at all. */
function checkQuantities(status: unknown): FieldIssue[] {
  return ["allocatable", "capacity"].flatMap((field) =>
    Object.entries(dig(status, field) ?? {})
      .filter(([, amount]) => parseQuantity(amount) === undefined)
      .map(([name]) =>
        fieldIssue(["status", field, name], "must be a quantity, such as 500m or 8Gi."),
      ),
  );
}

function checkSelectors(spec: unknown): FieldIssue[] {
  const {
    subscribers = [],
    stages = [],
    clusterAffinity,
  } = (spec ?? {}) as Partial<SubscriptionSpec & OverrideSpec & { stages: Stage[] }>;
  return [
    ...checkSelector(["spec", "clusterAffinity"], clusterAffinity),
    ...Object.entries({ subscribers, stages }).flatMap(([field, entries]) =>
      entries.flatMap((entry, index) =>
        checkSelector(["spec", field, index, "clusterAffinity"], entry.clusterAffinity),
      ),
    ),
  ];
}

function checkSelector(path: Path, selector: LabelSelector = {}): FieldIssue[] {
  const expressions = (selector.matchExpressions ?? []).flatMap((expression, index) => {
    const { key, operator, values = [] } = expression;
    const at = [...path, "matchExpressions", index];
    const issues = [
      ...checkLabelKey([...at, "key"], key),
      ...values.flatMap((value, place) => checkLabelValue([...at, "values", place], value)),
    ];
    const compares = operator === "In" || operator === "NotIn";
    if (compares === values.length > 0) return issues;
    const rule = compares ? "must have at least one entry" : "must be left out";
    return [...issues, fieldIssue([...at, "values"], `${rule} for the operator ${operator}.`)];
  });
  return [...checkLabels([...path, "matchLabels"], selector.matchLabels), ...expressions];
}
