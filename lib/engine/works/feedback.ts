import { uniqueBy } from "@/lib/model/collections";
import { messageOf } from "@/lib/model/errors";
import { isSecret } from "@/lib/model/feed";
import { findAll, parseJsonPath } from "@/lib/model/json-path";
import { type AnyObject, splitApiVersion } from "@/lib/model/object";
import type { FeedbackRule, FeedbackValue } from "@/lib/model/resources";

const LONGEST_VALUE = 1024;

type NamedPath = NonNullable<FeedbackRule["jsonPaths"]>[number];

const conditionPath = (type: string): string => `.status.conditions[?(@.type=="${type}")].status`;

const WELL_KNOWN = new Map<string, Record<string, string>>([
  [
    "apps/Deployment",
    {
      ReadyReplicas: ".status.readyReplicas",
      Replicas: ".status.replicas",
      AvailableReplicas: ".status.availableReplicas",
    },
  ],
  [
    "apps/DaemonSet",
    {
      NumberReady: ".status.numberReady",
      DesiredNumberScheduled: ".status.desiredNumberScheduled",
      NumberAvailable: ".status.numberAvailable",
    },
  ],
  ["batch/Job", { JobComplete: conditionPath("Complete"), JobSucceeded: ".status.succeeded" }],
  ["/Pod", { PodReady: conditionPath("Ready"), PodPhase: ".status.phase" }],
]);

export interface Feedback {
  values: FeedbackValue[];
  errors: string[];
}

/** A field that is missing gives nothing. One rule's error costs no other value. */
export function feedbackOf(live: AnyObject, rules: FeedbackRule[]): Feedback {
  // Its data may be in any field: annotations often hold a copy.
  if (isSecret(live) && rules.length > 0)
    return { values: [], errors: ["Berth copies nothing from a Secret."] };
  const results = rules.flatMap((rule): (FeedbackValue | string)[] => {
    const paths = rule.type === "JSONPaths" ? (rule.jsonPaths ?? []) : wellKnownPaths(live);
    if (!paths) return [`A ${live.kind} has no well-known status.`];
    return paths.flatMap((path) => {
      try {
        return read(live, path) ?? [];
      } catch (error) {
        return `${path.name}: ${messageOf(error)}.`;
      }
    });
  });
  const values = results.filter((result) => typeof result !== "string");
  return {
    values: uniqueBy(values, ({ name }) => name),
    errors: results.filter((result) => typeof result === "string"),
  };
}

function wellKnownPaths({ apiVersion, kind }: AnyObject): NamedPath[] | undefined {
  const paths = WELL_KNOWN.get(`${splitApiVersion(apiVersion).group}/${kind}`);
  return paths && Object.entries(paths).map(([name, path]) => ({ name, path }));
}

function read(live: AnyObject, { name, path, version }: NamedPath): FeedbackValue | undefined {
  const served = splitApiVersion(live.apiVersion).version;
  if (version && version !== served) throw new Error(`the path is for ${version}, not ${served}`);
  const found = findAll(live, parseJsonPath(path)).map(({ value }) => value);
  const value = found.length > 1 ? found : found[0];
  return value === undefined || value === null ? undefined : { name, fieldValue: typed(value) };
}

function typed(value: unknown): FeedbackValue["fieldValue"] {
  if (typeof value === "boolean") return { type: "Boolean", boolean: value };
  if (Number.isSafeInteger(value)) return { type: "Integer", integer: value as number };
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text.length > LONGEST_VALUE)
    throw new Error(`the value is over the limit of ${LONGEST_VALUE} characters`);
  return typeof value === "string"
    ? { type: "String", string: text }
    : { type: "JsonRaw", jsonRaw: text };
}
