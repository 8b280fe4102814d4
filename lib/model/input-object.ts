import { isSecret } from "./feed";
import { fieldIssue, type FieldIssue, typeOf } from "./field-path";
import { checkMetadata, checkType } from "./input-metadata";
import { checkBody, refuseHubKind } from "./input-schema";
import { stripServerFields } from "./input-strip";
import { readWork } from "./input-work";
import { LIMITS, PAST_LIMIT, utf8Length } from "./limits";
import { type AnyObject, dig, isRecord, type KubeObject } from "./object";
import { isHubGroup } from "./kinds/define";
import {
  clusterPodAssignmentRules,
  hubKindOf,
  manifests,
  type ManifestWork,
  manifestWorks,
  nodeKindOf,
  podAssignmentRules,
  type RuleSpec,
} from "./resources";
import { checkRule } from "./rule-check";
import { checkSecret } from "./secret-check";
import type { Path } from "./source";

/** A value that should be an object, and where it sits in its document. */
export interface Candidate {
  value: unknown;
  at: Path;
}

/** The paths of the issues start at `at`. */
export type Checked = { at: Path } & ({ object: AnyObject } | { issues: FieldIssue[] });

/** The items of a List, or else the value itself. */
export function unlist({ value, at }: Candidate): Candidate[] {
  if (!isRecord(value) || typeof value.kind !== "string") return [{ value, at }];
  const { apiVersion, kind } = value;
  const items = kind === "List" && value.items === null ? [] : value.items;
  if (!kind.endsWith("List") || !Array.isArray(items)) return [{ value, at }];
  // In a list of one kind, such as a DeploymentList, an API server leaves the type off the items.
  const type = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
  return items.flatMap((item, index) =>
    unlist({ value: isRecord(item) ? { ...type, ...item } : item, at: [...at, "items", index] }),
  );
}

/** Cleans and checks one object. A Manifest gives its template. */
export function checkObject({ value, at }: Candidate, inManifest = false): Checked {
  const refuse = (...issues: FieldIssue[]): Checked => ({ at, issues });
  if (!isRecord(value)) {
    const message = `Expected an object with apiVersion and kind, but this is ${typeOf(value)}.`;
    return refuse({ path: [], message });
  }
  const typeIssues = checkType(value);
  if (typeIssues.length > 0) return refuse(...typeIssues);
  if (value.kind === "List") return refuse(fieldIssue(["items"], "must be a list of objects."));

  stripServerFields(value);
  if (utf8Length(JSON.stringify(value)) > LIMITS.objectBytes) {
    return refuse({ path: [], message: PAST_LIMIT.objectBytes });
  }
  const object = value as AnyObject;
  if (!isHubGroup(object.apiVersion)) {
    const issues = [
      ...checkMetadata(object),
      ...(isSecret(object) ? checkSecret(object) : []),
      ...checkNodeObject(object),
    ];
    return issues.length > 0 ? { at, issues } : { at, object };
  }
  if (!inManifest) return checkHubObject(object, at);
  return refuse(fieldIssue(["kind"], "lives on the hub, so it cannot be a Manifest's template."));
}

function checkNodeObject(object: AnyObject): FieldIssue[] {
  const kind = nodeKindOf(object);
  if (!kind) return [];
  if (String(dig(object, "metadata", "name")).length > (kind.longestName ?? Infinity))
    return [
      fieldIssue(["metadata", "name"], `must fit the ${kind.longestName} characters of a label.`),
    ];
  if (kind.onlyName && kind.onlyName !== dig(object, "metadata", "name"))
    return [fieldIssue(["metadata", "name"], `of a ${kind.kind} must be ${kind.onlyName}.`)];
  const { issues, object: read } = checkBody(kind, object);
  const isRule = kind === podAssignmentRules || kind === clusterPodAssignmentRules;
  return isRule && issues.length === 0 ? checkRule(read.spec as RuleSpec) : issues;
}

function checkHubObject(written: AnyObject, at: Path): Checked {
  const kind = hubKindOf(written);
  if (!kind?.userWritten) return { at, issues: [refuseHubKind(written.apiVersion, written.kind)] };
  const body = checkBody(kind, written);
  const issues = [...checkMetadata(written), ...body.issues];
  if (issues.length > 0) return { at, issues };
  if (kind === manifestWorks) {
    const refused = readWork(body.object as KubeObject as ManifestWork);
    if (refused.length > 0) return { at, issues: refused };
  }
  if (kind !== manifests) return { at, object: body.object };
  return checkObject({ value: written.template, at: [...at, "template"] }, true);
}
