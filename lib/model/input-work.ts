import { isKubeObject } from "./feed";
import type { FieldIssue } from "./field-path";
import { stripServerFields } from "./input-strip";
import type { ManifestWork } from "./kinds/work";
import { scopeOf } from "./scope";
import { checkWrittenWork } from "./work-check";

/** Cleans a work's manifests in place, as feeds are cleaned, and checks the work. */
export function readWork(work: ManifestWork): FieldIssue[] {
  for (const manifest of work.spec.workload.manifests.filter(isKubeObject)) {
    stripServerFields(manifest);
    if (scopeOf(manifest.apiVersion, manifest.kind) === "Cluster")
      delete manifest.metadata.namespace;
  }
  return checkWrittenWork(work);
}
