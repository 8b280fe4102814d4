import type { Feed } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import {
  isUnreachable,
  type Maintenance,
  maintenanceOf,
  UNREACHABLE,
} from "@/lib/model/maintenance";
import { type AnyObject, type KubeObject, withAnnotations } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import { writtenPart } from "../authorship";
import type { HubWrite } from "./writes";

/** The write that cordons or drains a cluster or, with no `maintenance`, ends either. */
export function writeToMaintain(
  subject: Feed,
  before: AnyObject,
  maintenance: Maintenance | undefined,
): HubWrite {
  const annotations = { [ANNOTATION.maintenance]: maintenance ?? null };
  return {
    subject,
    table: "clusters",
    action: maintenanceOf(before) === maintenance ? "Unchanged" : "Update",
    before,
    after: withAnnotations(before, annotations),
    annotations,
  };
}

/** The write that taints a silent cluster as unreachable, without the usual wait. */
export function writeToFailOver(subject: Feed, before: AnyObject): HubWrite {
  const { spec } = before as KubeObject as ManagedCluster;
  const isDone = spec.taints?.some(isUnreachable);
  const taints = isDone ? spec.taints : [...(spec.taints ?? []), UNREACHABLE];
  const after = { ...writtenPart(before), spec: { ...spec, taints } };
  return { subject, table: "clusters", action: isDone ? "Unchanged" : "Update", before, after };
}

/** A file that knows nothing of a failover does not end it. */
export function keepingFailover(written: AnyObject, before: AnyObject | undefined): AnyObject {
  const { spec } = written as KubeObject as ManagedCluster;
  const taint = (before as KubeObject as ManagedCluster | undefined)?.spec.taints?.find(
    isUnreachable,
  );
  if (!taint || spec.taints?.some(isUnreachable)) return written;
  return { ...written, spec: { ...spec, taints: [...(spec.taints ?? []), taint] } };
}
