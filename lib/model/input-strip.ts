import { ANNOTATION, FINALIZER, LABEL } from "./labels";
import { type AnyObject, dig, isRecord } from "./object";
import { managedClusters } from "./resources";

type Fields = Record<string, unknown>;

const SERVER_IDENTITY = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "managedFields",
  "selfLink",
];
const SERVER_METADATA = [
  ...SERVER_IDENTITY,
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "ownerReferences",
];
const SERVER_ANNOTATIONS = [
  ANNOTATION.lastApplied,
  ANNOTATION.clusternetLastApplied,
  ANNOTATION.applying,
  ANNOTATION.restores,
  ANNOTATION.appliedHash,
  ANNOTATION.ownedByDescription,
  ANNOTATION.author,
  ANNOTATION.authored,
  ANNOTATION.changedBy,
  "deployment.kubernetes.io/revision",
];
const JOB_UID_LABELS = ["controller-uid", "batch.kubernetes.io/controller-uid"];

/** Removes, in place, what a cluster added to an object, so that an export can be applied. */
export function stripServerFields(object: Fields): void {
  const { apiVersion, kind, metadata } = object;
  const isExport = Boolean(dig(metadata, "uid") ?? dig(metadata, "resourceVersion"));
  // An offline plan has no other source for a cluster's health and size.
  const keepsStatus = apiVersion === managedClusters.apiVersion && kind === managedClusters.kind;
  if (!keepsStatus) delete object.status;
  if (apiVersion === "batch/v1" && kind === "Job") stripJob(object);
  if (apiVersion === "v1" && kind === "Service") stripService(object.spec, isExport);
  if (isRecord(metadata)) stripMetadata(metadata);
}

function stripMetadata(metadata: Fields): void {
  remove(metadata, SERVER_METADATA);
  remove(metadata.annotations, SERVER_ANNOTATIONS);
  remove(metadata.labels, [LABEL.delivered]);
  if (Array.isArray(metadata.finalizers)) {
    metadata.finalizers = metadata.finalizers.filter((name) => name !== FINALIZER);
  }
  for (const field of ["namespace", "generateName", "labels", "annotations", "finalizers"]) {
    if (isEmpty(metadata[field])) delete metadata[field];
  }
}

function stripJob(job: Fields): void {
  // With a manual selector, these labels are the user's own.
  if (dig(job, "spec", "manualSelector") === true) return;
  remove(dig(job, "metadata", "labels"), JOB_UID_LABELS);
  remove(dig(job, "spec", "template", "metadata", "labels"), JOB_UID_LABELS);
  const selected = dig(job, "spec", "selector", "matchLabels");
  if (JOB_UID_LABELS.some((label) => dig(selected, label))) remove(job.spec, ["selector"]);
}

/** A node port in a file that someone wrote is a choice. In an export, a cluster picked it. */
function stripService(spec: unknown, isExport: boolean): void {
  if (!isRecord(spec)) return;
  const isHeadless = [spec.clusterIP, spec.clusterIPs].flat().includes("None");
  if (!isHeadless) remove(spec, ["clusterIP", "clusterIPs"]);
  if (!isExport) return;
  remove(spec, ["healthCheckNodePort"]);
  if (Array.isArray(spec.ports)) for (const port of spec.ports) remove(port, ["nodePort"]);
}

function remove(from: unknown, keys: string[]): void {
  if (isRecord(from)) for (const key of keys) delete from[key];
}

function isEmpty(value: unknown): boolean {
  return value === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
}

/** What another cluster's API server wrote would make this one refuse the object. */
export function withoutServerFields({ status, ...object }: AnyObject): AnyObject {
  const metadata = Object.fromEntries(
    Object.entries(object.metadata).filter(([field]) => !SERVER_IDENTITY.includes(field)),
  );
  if (object.metadata.annotations?.[ANNOTATION.lastApplied] !== undefined) {
    const { [ANNOTATION.lastApplied]: copy, ...annotations } = object.metadata.annotations;
    metadata.annotations = annotations;
  }
  return { ...object, metadata } as AnyObject;
}
