import { oncePerObject } from "@/lib/model/collections";
import { digest, sameJson } from "@/lib/model/digest";
import { dig, isRecord, type ObjectMeta } from "@/lib/model/object";
import type { Path } from "@/lib/model/source";
import { fieldsOf, itemsOf } from "@/lib/model/workload";

/*
 * An API server records which manager set each field. Its keys are `f:<name>` for a field,
 * `k:<JSON>` for the list item with those key fields, `v:<JSON>` for a member of a set, and `.`.
 */

export type FieldSet = Record<string, unknown>;

export interface Manager {
  name: string;
  /** It wrote by server-side apply. */
  applies: boolean;
  subresource?: string;
  time?: string;
  fields: FieldSet;
}

export function managersOf({ managedFields }: ObjectMeta): Manager[] {
  return itemsOf(managedFields).map((entry) => ({
    name: String(entry.manager),
    applies: entry.operation === "Apply" && !entry.subresource,
    subresource: entry.subresource as string | undefined,
    time: entry.time as string | undefined,
    fields: fieldsOf(entry.fieldsV1),
  }));
}

export function fieldsAppliedBy(metadata: ObjectMeta, manager: string): FieldSet {
  return (
    managersOf(metadata).find(({ name, applies }) => applies && name === manager)?.fields ?? {}
  );
}

/** The record with one manager's applied fields as another's. Undefined if there are none, or the heir has its own. */
export function handedOn(metadata: ObjectMeta, from: string, heir: string): object[] | undefined {
  const { applied } = tracesOf(metadata);
  if (!applied[from] || applied[heir]) return undefined;
  return itemsOf(metadata.managedFields).map((entry) =>
    entry.manager === from && entry.operation === "Apply" ? { ...entry, manager: heir } : entry,
  );
}

/** What a cache keeps of the record, which is often larger than the object. */
export interface Traces {
  /** By manager. Whoever changes or removes a field takes it out of the set that is hashed here. */
  applied: Record<string, { fields: string; time?: string }>;
  /** The manager that set the replicas through the scale subresource. */
  scaledBy?: string;
}

/** The first call must come before a cache drops `managedFields`. */
export const tracesOf = oncePerObject((metadata: ObjectMeta): Traces => {
  const managers = managersOf(metadata);
  const applied = managers
    .filter(({ applies }) => applies)
    .map(({ name, fields, time }) => [name, { fields: digest(withoutOwners(fields)), time }]);
  const scaledBy = managers.find(({ subresource }) => subresource === "scale")?.name;
  return { applied: Object.fromEntries(applied), scaledBy };
});

/** Works that share an object come and go as its owners. */
function withoutOwners(fields: FieldSet): FieldSet {
  const { "f:ownerReferences": owners, ...metadata } = fieldsOf(fields["f:metadata"]);
  return { ...fields, "f:metadata": metadata };
}

/** What one key of a field set stands for, within a value. */
export function valueAt(value: unknown, key: string): unknown {
  const rest = key.slice(2);
  if (key.startsWith("f:")) return dig(value, rest);
  return Array.isArray(value) ? value.find((item) => isItem(item, key)) : undefined;
}

function isItem(item: unknown, key: string): boolean {
  if (!/^[kv]:/.test(key)) return false;
  const named: unknown = JSON.parse(key.slice(2));
  if (key.startsWith("v:")) return sameJson(item, named);
  return Object.entries(fieldsOf(named)).every(([field, value]) => dig(item, field) === value);
}

/** Whether the set has the very field at this path of the object. */
export function holdsPath(fields: unknown, object: unknown, [step, ...rest]: Path): boolean {
  if (!isRecord(fields)) return false;
  if (step === undefined) return true;
  const inner: unknown = Array.isArray(object) ? object[Number(step)] : dig(object, String(step));
  const key = Array.isArray(object)
    ? Object.keys(fields).find((each) => isItem(inner, each))
    : `f:${step}`;
  return key !== undefined && holdsPath(dig(fields, key), inner, rest);
}

/** Such as `spec.template.spec.containers[name=web].image`. */
export function formatKeys(keys: string[]): string {
  const steps = keys.map((key) => {
    const rest = key.slice(2);
    if (key.startsWith("f:")) return /^[\w-]+$/.test(rest) ? `.${rest}` : `["${rest}"]`;
    if (!key.startsWith("k:")) return `[${rest}]`;
    const pairs = Object.entries(fieldsOf(JSON.parse(rest)));
    return `[${pairs.map(([field, value]) => `${field}=${String(value)}`).join(",")}]`;
  });
  return steps.join("").replace(/^\./, "");
}
