import { fieldIssue, type FieldIssue, mustBeText, quote, typeOf, unknownField } from "./field-path";
import { isHubGroup } from "./kinds/define";
import { fitAsAnnotations } from "./limits";
import { isLabelKey, isLabelValue, isNamespaceName, isSubdomain } from "./name-rules";
import { isRecord, splitApiVersion } from "./object";
import { builtInKinds, scopeOf } from "./scope";
import type { Path } from "./source";

type Fields = Record<string, unknown>;

const METADATA = ["name", "namespace", "generateName", "labels", "annotations", "finalizers"];

const ENDS = "starting and ending with a letter or digit";

export const NAMESPACE_RULE = `up to 63 lower-case letters, digits and hyphens, ${ENDS}`;
const SUBDOMAIN_RULE = `up to 253 lower-case letters, digits, hyphens and dots, ${ENDS}`;
const LABEL_RULE = `up to 63 letters, digits, -, _ and dots, ${ENDS}`;

/** Checks `apiVersion` and `kind`, on which everything else depends. */
export function checkType(object: Fields): FieldIssue[] {
  const issues = ["apiVersion", "kind"].flatMap((field) => requireText(object, [], field));
  if (issues.length > 0) return issues;
  const { apiVersion, kind } = object as { apiVersion: string; kind: string };
  const { group, version } = splitApiVersion(apiVersion);
  if (
    apiVersion.includes("/") ? !isSubdomain(group) || !isNamespaceName(version) : version !== "v1"
  ) {
    return [fieldIssue(["apiVersion"], "must be v1, or a group and a version such as apps/v1.")];
  }
  if (!/^[A-Za-z][-A-Za-z0-9]{0,62}$/.test(kind)) {
    return [fieldIssue(["kind"], "must be one word, such as Deployment.")];
  }
  return misnamedBuiltIn(apiVersion, kind);
}

/** No cluster would serve it, and a misnamed Secret would be stored as an ordinary object. */
function misnamedBuiltIn(apiVersion: string, kind: string): FieldIssue[] {
  const { group } = splitApiVersion(apiVersion);
  if (scopeOf(apiVersion, kind) || !["", "core", "apps", "batch"].includes(group)) return [];
  const meant = builtInKinds.find((known) => known.kind.toLowerCase() === kind.toLowerCase());
  if (!meant) return [];
  const home = meant.group ? `${meant.group}/v1` : "v1";
  const message = `${apiVersion} has no kind ${kind}. Did you mean ${meant.kind}, of ${home}?`;
  return [{ path: [meant.group === group ? "kind" : "apiVersion"], message }];
}

/** For an object whose type has been checked, and whose server fields are gone. */
export function checkMetadata(object: Fields): FieldIssue[] {
  const metadata = object.metadata ?? {};
  if (!isRecord(metadata)) return [mustBeMapping(["metadata"], metadata)];
  return [
    ...Object.keys(metadata)
      .filter((field) => !METADATA.includes(field))
      .map((field) => unknownField(["metadata"], field, METADATA)),
    ...checkName(object as { apiVersion: string; kind: string }, metadata),
    ...checkNamespace(metadata.namespace),
    ...checkLabels(["metadata", "labels"], metadata.labels),
    ...checkAnnotations(metadata.annotations),
    ...checkFinalizers(metadata.finalizers),
  ];
}

function checkName(type: { apiVersion: string; kind: string }, metadata: Fields): FieldIssue[] {
  const { name } = metadata;
  if (typeof name !== "string" || name === "") return requireText(metadata, ["metadata"], "name");
  const rule = brokenNameRule(type.apiVersion, type.kind, name);
  if (!rule) return [];
  return [fieldIssue(["metadata", "name"], `${quote(name)} is not valid: use ${rule}.`)];
}

function brokenNameRule(apiVersion: string, kind: string, name: string): string | undefined {
  if (apiVersion === "v1" && (kind === "Namespace" || kind === "Service")) {
    return isNamespaceName(name) ? undefined : NAMESPACE_RULE;
  }
  if (isHubGroup(apiVersion) || ["v1", "apps/v1", "batch/v1"].includes(apiVersion)) {
    return isSubdomain(name) ? undefined : SUBDOMAIN_RULE;
  }
  // Other groups have rules of their own: a role may be called system:viewer.
  return /^(?!\.\.?$)[^/%\p{Cc}]{1,253}$/u.test(name)
    ? undefined
    : "up to 253 characters, no / or %";
}

function checkNamespace(namespace: unknown): FieldIssue[] {
  const path = ["metadata", "namespace"];
  if (namespace === undefined) return [];
  if (typeof namespace !== "string") return [mustBeText(path, namespace)];
  if (isNamespaceName(namespace)) return [];
  return [fieldIssue(path, `${quote(namespace)} is not valid: use ${NAMESPACE_RULE}.`)];
}

export function checkLabels(path: Path, labels: unknown = {}): FieldIssue[] {
  if (!isRecord(labels)) return [mustBeMapping(path, labels)];
  return Object.entries(labels).flatMap(([key, value]) => [
    ...checkLabelKey([...path, key], key),
    ...checkLabelValue([...path, key], value),
  ]);
}

export function checkLabelKey(path: Path, key: string): FieldIssue[] {
  if (isLabelKey(key)) return [];
  return [fieldIssue(path, `is not a valid key: after an optional domain/, use ${LABEL_RULE}.`)];
}

export function checkLabelValue(path: Path, value: unknown): FieldIssue[] {
  if (typeof value !== "string") return [mustBeText(path, value)];
  if (isLabelValue(value)) return [];
  return [fieldIssue(path, `is not a valid label value: use ${LABEL_RULE}.`)];
}

function checkAnnotations(annotations: unknown = {}): FieldIssue[] {
  const path = ["metadata", "annotations"];
  if (!isRecord(annotations)) return [mustBeMapping(path, annotations)];
  const entries = Object.entries(annotations);
  const issues = entries.flatMap(([key, value]) => [
    ...checkLabelKey([...path, key], key.toLowerCase()),
    ...(typeof value === "string" ? [] : [mustBeText([...path, key], value)]),
  ]);
  if (issues.length > 0 || fitAsAnnotations(annotations)) return issues;
  return [fieldIssue(path, "are larger than Kubernetes' limit of 256 KiB.")];
}

function checkFinalizers(finalizers: unknown = []): FieldIssue[] {
  if (Array.isArray(finalizers) && finalizers.every((name) => typeof name === "string")) return [];
  return [fieldIssue(["metadata", "finalizers"], "must be a list of names.")];
}

function requireText(parent: Fields, at: Path, field: string): FieldIssue[] {
  const value = parent[field] ?? "";
  if (value === "") return [fieldIssue([...at, field], "is required.")];
  return typeof value === "string" ? [] : [mustBeText([...at, field], value)];
}

function mustBeMapping(path: Path, value: unknown): FieldIssue {
  return fieldIssue(path, `must be a mapping, but is ${typeOf(value)}.`);
}
