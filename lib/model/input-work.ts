import { messageOf } from "./errors";
import { isKubeObject } from "./feed";
import { fieldIssue, type FieldIssue } from "./field-path";
import { stripServerFields } from "./input-strip";
import { parseJsonPath, parsePointerPath } from "./json-path";
import type { ManifestConfig, ManifestWork } from "./kinds/work";
import { scopeOf } from "./scope";
import type { Path } from "./source";
import { checkWrittenWork } from "./work-check";

/** Cleans a work's manifests in place, as feeds are cleaned, and checks the work. */
export function readWork(work: ManifestWork): FieldIssue[] {
  for (const manifest of work.spec.workload.manifests.filter(isKubeObject)) {
    stripServerFields(manifest);
    if (scopeOf(manifest.apiVersion, manifest.kind) === "Cluster")
      delete manifest.metadata.namespace;
  }
  return [...checkWrittenWork(work), ...(work.spec.manifestConfigs ?? []).flatMap(checkConfig)];
}

function checkConfig(
  { updateStrategy, feedbackRules = [] }: ManifestConfig,
  index: number,
): FieldIssue[] {
  const at = ["spec", "manifestConfigs", index];
  const ignored = updateStrategy?.serverSideApply?.ignoreFields ?? [];
  return [
    ...ignored.flatMap(({ condition, jsonPaths = [], jsonPointers = [] }, entry) => {
      const path = [...at, "updateStrategy", "serverSideApply", "ignoreFields", entry];
      const isRepeat = ignored.findIndex((other) => other.condition === condition) < entry;
      return [
        ...(isRepeat ? [fieldIssue(path, `repeats the condition ${condition}.`)] : []),
        ...jsonPaths.flatMap((text, place) =>
          checkPath([...path, "jsonPaths", place], () => parseJsonPath(text)),
        ),
        ...jsonPointers.flatMap((text, place) =>
          checkPath([...path, "jsonPointers", place], () => parsePointerPath(text)),
        ),
      ];
    }),
    ...feedbackRules.flatMap(({ jsonPaths = [] }, rule) =>
      jsonPaths.flatMap(({ path }, place) =>
        checkPath([...at, "feedbackRules", rule, "jsonPaths", place, "path"], () =>
          parseJsonPath(path),
        ),
      ),
    ),
  ];
}

function checkPath(at: Path, parse: () => unknown): FieldIssue[] {
  try {
    parse();
    return [];
  } catch (error) {
    return [fieldIssue(at, `is not valid: ${messageOf(error)}.`)];
  }
}
