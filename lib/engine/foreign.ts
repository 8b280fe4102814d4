import { liveConditions } from "@/lib/model/conditions";
import { isKubeObject, isSecret } from "@/lib/model/feed";
import { decodeJson } from "@/lib/model/json";
import type { Health } from "@/lib/model/kinds/fields";
import { LABEL } from "@/lib/model/labels";
import { MASK } from "@/lib/model/mask";
import { type AnyObject, dig } from "@/lib/model/object";
import type { OverrideSpec } from "@/lib/model/resources";
import { counted } from "@/lib/model/wording";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import { maskOverride } from "./diff/mask";
import { maskLive } from "./diff/mask-live";

/* How Berth reads the objects of a real Clusternet or OCM. Their shape is not trusted. */

export interface Reading {
  health?: Health;
  message: string;
  related?: { title: string; kind: string; in?: string; selector?: string };
}

const DESCRIPTIONS = { title: "Descriptions", kind: "descriptions.apps.clusternet.io" };
const WORKS = { title: "ManifestWorks", kind: "manifestworks.work.open-cluster-management.io" };
const NO_WORD: Reading = { health: "Unknown", message: "Nothing is reported yet." };
const LONGEST_MESSAGE = 500;

function textAt(object: unknown, ...path: string[]): string {
  return String(dig(object, ...path) ?? "").slice(0, LONGEST_MESSAGE);
}

/** Ready once each of these conditions is True for the current generation. */
function byConditions(object: AnyObject, types: string[]): Reading {
  const conditions = liveConditions(object);
  for (const type of types) {
    const found = conditions.find((each) => each.type === type);
    if (!found) return NO_WORD;
    const message = textAt(found, "message");
    if (Number(found.observedGeneration) < Number(object.metadata.generation))
      return { health: "Progressing", message: "Its status is about an earlier version." };
    if (found.status !== "True")
      return { health: found.status === "False" ? "Failed" : "Unknown", message };
  }
  return { health: "Ready", message: "" };
}

function byPhase(object: AnyObject, good: string, bad: string): Reading {
  const phase = textAt(object, "status", "phase");
  if (!phase || phase.toLowerCase() === "unknown") return NO_WORD;
  if (phase === good) return { health: "Ready", message: "" };
  const message = textAt(object, "status", "reason") || textAt(object, "status", "description");
  return { health: phase === bad ? "Failed" : "Progressing", message: message || phase };
}

function ofSubscription(object: AnyObject): Reading {
  const { name, namespace } = object.metadata;
  const selector = `${LABEL.subscriptionNamespace}=${namespace},${LABEL.subscriptionName}=${name}`;
  const related = { ...DESCRIPTIONS, selector };
  const [wanted = 0, done = 0] = ["desiredReleases", "completedReleases"].map(
    (field) => Number(dig(object, "status", field)) || 0,
  );
  if (wanted === 0) return { health: "Unknown", message: "No cluster is bound.", related };
  const message = `${done} of ${counted(wanted, "release")} completed.`;
  return { health: done >= wanted ? "Ready" : "Progressing", message, related };
}

function ofCluster(object: AnyObject): Reading {
  const { name, namespace } = object.metadata;
  // Clusternet's is namespaced. OCM's is not, and its namespace has its name.
  return namespace
    ? { ...byConditions(object, ["Ready"]), related: { ...DESCRIPTIONS, in: namespace } }
    : {
        ...byConditions(object, ["ManagedClusterConditionAvailable"]),
        related: { ...WORKS, in: name },
      };
}

function ofWork(object: AnyObject): Reading {
  const degraded = liveConditions(object).find(
    ({ type, status }) => type === "Degraded" && status === "True",
  );
  return degraded
    ? { health: "Failed", message: textAt(degraded, "message") }
    : byConditions(object, ["Applied", "Available"]);
}

function about(object: AnyObject, kind: string[], name: string[]): Reading {
  return { message: `${textAt(object, ...kind)} ${textAt(object, ...name)}`.trim() };
}

const ofOverride = (object: AnyObject): Reading =>
  about(object, ["spec", "feed", "kind"], ["spec", "feed", "name"]);

const READERS = new Map<string, (object: AnyObject) => Reading>([
  ["Subscription", ofSubscription],
  ["ManagedCluster", ofCluster],
  ["ManifestWork", ofWork],
  ["Description", (object) => byPhase(object, "Success", "Failure")],
  ["HelmRelease", (object) => byPhase(object, "deployed", "failed")],
  ["HelmChart", (object) => byPhase(object, "Found", "NotFound")],
  ["Manifest", (object) => about(object, ["template", "kind"], ["template", "metadata", "name"])],
  ["Globalization", ofOverride],
  ["Localization", ofOverride],
]);

/** What the other system says of an object. Berth cannot check it. */
export function readingOf(object: AnyObject): Reading {
  return READERS.get(object.kind)?.(object) ?? { message: "" };
}

/** Clusternet keeps a Description's objects as base64. What cannot be read may be a Secret. */
function decoded(raw: unknown): unknown {
  const object = decodeJson(String(raw));
  return isKubeObject(object) ? object : MASK;
}

function withoutSecretFeedback(status: unknown): unknown {
  const manifests = itemsOf(dig(status, "resourceStatus", "manifests")).map((each) =>
    dig(each, "resourceMeta", "kind") === "Secret" && dig(each, "statusFeedback", "values")
      ? { ...each, statusFeedback: MASK }
      : each,
  );
  return manifests.length > 0 ? { ...fieldsOf(status), resourceStatus: { manifests } } : status;
}

/** Fit to be shown: a Description's objects are readable, and no Secret's data is. */
export function maskForeign(object: AnyObject): AnyObject {
  let spec = object.spec;
  const raw = dig(spec, "raw");
  if (Array.isArray(raw)) spec = { ...fieldsOf(spec), raw: raw.map(decoded) };
  if (isSecret(dig(spec, "feed") as AnyObject)) spec = maskOverride(spec as OverrideSpec);
  return maskLive({ ...object, spec, status: withoutSecretFeedback(object.status) });
}
