import { sum } from "./collections";
import { describe, feedOf, isKubeObject, isSecret, objectIdentity } from "./feed";
import { fieldIssue, type FieldIssue, formatPath } from "./field-path";
import { checkMetadata, checkType } from "./input-metadata";
import { stripServerFields } from "./input-strip";
import type { ManifestWork } from "./kinds/work";
import { utf8Length } from "./limits";
import { MASK } from "./mask";
import { type AnyObject, dig } from "./object";
import { checkSecret } from "./secret-check";
import type { Path } from "./source";

export const MANIFESTS = ["spec", "workload", "manifests"] as const;

const MOST_BYTES = 512_000;
/** Its AppliedManifestWork is named by a hash of 64 characters, a hyphen and this. */
const LONGEST_NAME = 253 - 65;
const DESCRIPTION_NAME = /-[0-9a-f]{10}-(generic|helm)$/;

/**
 * Why a stored work cannot be delivered. An issue about one manifest has that manifest's ordinal
 * at `path[3]`. No message quotes a value.
 */
export function checkWork(work: ManifestWork): FieldIssue[] {
  return [...checkWrittenWork(work), ...inEachManifest(work, checkPlaceholders)];
}

/** Like `checkWork`, for a user's file, in which a mask stands for a stored value. */
export function checkWrittenWork(work: ManifestWork): FieldIssue[] {
  const tooLong = `has over ${LONGEST_NAME} characters, too many for its AppliedManifestWork.`;
  return [
    ...(work.metadata.name.length > LONGEST_NAME
      ? [fieldIssue(["metadata", "name"], tooLong)]
      : []),
    ...(DESCRIPTION_NAME.test(work.metadata.name)
      ? [
          fieldIssue(
            ["metadata", "name"],
            "ends like a Description's, and could share its inventory.",
          ),
        ]
      : []),
    ...checkSize(work),
    ...inEachManifest(work, checkManifest),
    ...checkDuplicates(work),
  ];
}

/** Runs a check that knows nothing of works, and moves its issues to where the manifest is. */
function inEachManifest(
  { spec }: ManifestWork,
  check: (manifest: Record<string, unknown>) => FieldIssue[],
): FieldIssue[] {
  return spec.workload.manifests.flatMap((manifest, ordinal) => {
    const at: Path = [...MANIFESTS, ordinal];
    return check(manifest).map(({ path, message }) => ({
      path: [...at, ...path],
      message: `${formatPath(at)}: ${message}`,
    }));
  });
}

function checkManifest(written: Record<string, unknown>): FieldIssue[] {
  const typeIssues = checkType(written);
  if (typeIssues.length > 0) return typeIssues;
  if (written.kind === "List") {
    return [fieldIssue(["kind"], "cannot be List. Make each item a manifest of its own.")];
  }
  // What a cluster added to an exported object is dropped on delivery, so it is no mistake.
  const { apiVersion, kind } = written as AnyObject;
  const head = { apiVersion, kind, metadata: structuredClone(written.metadata) };
  stripServerFields(head);
  if (dig(head.metadata, "generateName") !== undefined) {
    return [fieldIssue(["metadata", "generateName"], "cannot be used. Give the object a name.")];
  }
  return [...checkMetadata(head), ...(isSecret(head) ? checkSecret(written) : [])];
}

/** `berth export` writes masks. Stored with kubectl, one would reach the cluster as the value. */
function checkPlaceholders(manifest: Record<string, unknown>): FieldIssue[] {
  if (!isSecret(manifest as AnyObject)) return [];
  return ["data", "stringData"].flatMap((field) =>
    Object.entries(manifest[field] ?? {})
      .filter(([, value]) => value === MASK)
      .map(([key]) => fieldIssue([field, key], "is a placeholder. Write the real value.")),
  );
}

function checkSize({ spec }: ManifestWork): FieldIssue[] {
  const bytes = sum(spec.workload.manifests.map((each) => utf8Length(JSON.stringify(each))));
  if (bytes <= MOST_BYTES) return [];
  const [taken, most] = [bytes, MOST_BYTES].map((count) => count.toLocaleString("en"));
  return [fieldIssue(MANIFESTS, `take ${taken} bytes, over the limit of ${most}. Split the work.`)];
}

/** Two API versions of one object are one object on the cluster. */
function checkDuplicates({ spec }: ManifestWork): FieldIssue[] {
  const firsts = new Map<string, number>();
  return spec.workload.manifests.flatMap((manifest, ordinal) => {
    if (!isKubeObject(manifest)) return [];
    const feed = feedOf(manifest);
    const first = firsts.get(objectIdentity(feed));
    if (first !== undefined) {
      return fieldIssue(
        [...MANIFESTS, ordinal],
        `repeats ${describe(feed)}, of manifests[${first}].`,
      );
    }
    firsts.set(objectIdentity(feed), ordinal);
    return [];
  });
}
