import { checkLabelKey, checkLabelValue } from "@/lib/model/input-metadata";
import type { Taint } from "@/lib/model/kinds/fields";
import { IDENTITY_LABELS } from "@/lib/model/marks";
import type { ManagedCluster } from "@/lib/model/resources";
import { parseValue } from "@/lib/model/yaml-read";

/** A label or a taint, as a row of a form. Only a taint has an effect. */
export type Mark = Omit<Taint, "effect"> & { effect?: Taint["effect"] };

export interface ClusterEdit {
  /** The stored object that the edit started from, as YAML. */
  base: string;
  marks: Mark[];
}

function read(yaml: string): ManagedCluster {
  return parseValue(yaml) as ManagedCluster;
}

export function startEdit(base: string): ClusterEdit {
  const { metadata, spec } = read(base);
  const labels = Object.entries(metadata.labels ?? {})
    .filter(([key]) => !IDENTITY_LABELS.includes(key))
    .map(([key, value]) => ({ key, value }));
  return { base, marks: [...labels, ...(spec.taints ?? [])] };
}

function isBlank({ key, value }: Mark): boolean {
  return !key && !value;
}

/** A cluster has one label for each key, and one taint for each key and effect. */
function slotOf({ key, effect }: Mark): string {
  return `${key} ${effect}`;
}

function isSame(a: Mark, b: Mark): boolean {
  return slotOf(a) === slotOf(b) && (a.value ?? "") === (b.value ?? "");
}

/** What is wrong with one of the marks, if anything is. A row that is still blank is ignored. */
export function mistakeIn(mark: Mark, marks: Mark[]): string | undefined {
  if (isBlank(mark)) return undefined;
  const [issue] = [...checkLabelKey([], mark.key), ...checkLabelValue([], mark.value ?? "")];
  if (issue) return `This ${issue.message.trim()}`;
  if (!mark.effect && IDENTITY_LABELS.includes(mark.key)) return "Berth sets this label itself.";
  const first = marks.find((other) => slotOf(other) === slotOf(mark));
  return first === mark ? undefined : "This key is there already.";
}

/** The whole object, as JSON, with nothing changed but its labels and taints. */
export function editedText({ base, marks }: ClusterEdit): string {
  const cluster = read(base);
  const filled = marks.filter((mark) => !isBlank(mark));
  const labels = Object.fromEntries([
    ...Object.entries(cluster.metadata.labels ?? {}).filter(([key]) =>
      IDENTITY_LABELS.includes(key),
    ),
    ...filled.filter(({ effect }) => !effect).map(({ key, value = "" }) => [key, value] as const),
  ]);
  const taints = filled.filter(({ effect }) => effect);
  return JSON.stringify({
    ...cluster,
    metadata: { ...cluster.metadata, labels },
    spec: { ...cluster.spec, taints: taints.length > 0 ? taints : undefined },
  });
}

/** The same additions, changes and removals, made to a newer version of the object. */
export function rebased({ base, marks }: ClusterEdit, newer: string): ClusterEdit {
  const original = startEdit(base).marks;
  const without = (some: Mark[], others: Mark[]): Mark[] =>
    some.filter((mark) => !others.some((other) => isSame(mark, other)));
  const mine = without(marks, original);
  const touched = new Set([...mine, ...without(original, marks)].map(slotOf));
  const theirs = startEdit(newer).marks.filter((mark) => !touched.has(slotOf(mark)));
  return { base: newer, marks: [...theirs, ...mine] };
}
