import { sameJson } from "@/lib/model/digest";
import type { Drift } from "@/lib/model/kinds/fields";
import { type AnyObject, dig, isRecord } from "@/lib/model/object";
import { timestamp } from "@/lib/model/time";
import { fieldsOf } from "@/lib/model/workload";
import { fieldsAppliedBy, formatKeys, managersOf, valueAt } from "./managed-fields";

/** These keep an inventory and a status small, however much drifts. */
const MOST = { records: 3, fields: 6, characters: 120 };

/** What someone did to an object. */
export type Change = Pick<Drift, "deleted" | "fields" | "manager">;
export const DELETED: Change = { deleted: true };

/**
 * How a live object differs from `repaired`, the server's answer to a dry run of the wanted content.
 * So defaults, units and admission make no difference. Nor do fields that others have added. Both
 * objects need their `managedFields`.
 */
export function driftBetween(
  live: AnyObject,
  repaired: AnyObject,
  manager: string,
): Change | undefined {
  const all = differences(fieldsAppliedBy(repaired.metadata, manager), live, repaired, []).filter(
    ([, field]) => field !== "f:ownerReferences",
  );
  if (all.length === 0) return undefined;
  const content = all.filter((keys) => !isBookkeeping(keys));
  const shown = content.length > 0 ? content : all;
  const [writer] = managersOf(live.metadata)
    .filter(({ fields }) => shown.some((keys) => dig(fields, ...keys)))
    .sort((a, b) => Date.parse(b.time ?? "") - Date.parse(a.time ?? ""));
  const fields = shown
    .slice(0, MOST.fields)
    .map((keys) => formatKeys(keys).slice(0, MOST.characters));
  if (shown.length > MOST.fields) fields.push(`and ${shown.length - MOST.fields} more`);
  return { fields, manager: writer?.name };
}

/** Whether `next` differs in a field of the live object that this manager has set. */
export function changesFieldsOf(manager: string, live: AnyObject, next: AnyObject): boolean {
  return managersOf(live.metadata).some(
    ({ name, fields }) => name === manager && differences(fields, live, next, []).length > 0,
  );
}

/** A list item that is gone counts once, not for each of its fields. */
function differences(set: unknown, live: unknown, wanted: unknown, keys: string[]): string[][] {
  const inner = Object.entries(fieldsOf(set)).filter(([key]) => key !== ".");
  if (inner.length === 0) return differ(live, wanted) ? [keys] : [];
  if (live === undefined && keys.at(-1)?.startsWith("k:")) return [keys];
  return inner.flatMap(([key, below]) =>
    differences(below, valueAt(live, key), valueAt(wanted, key), [...keys, key]),
  );
}

function differ(live: unknown, wanted: unknown): boolean {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === null || (isRecord(value) && Object.keys(value).length === 0);
  return !sameJson(live, wanted) && !(isEmpty(live) && isEmpty(wanted));
}

function isBookkeeping([top, , key = ""]: string[]): boolean {
  return top === "f:metadata" && /^f:(berth\.dev\/|apps\.clusternet\.io\/owned-by)/.test(key);
}

/** The same change after this long starts a count of its own. */
const SERIES_MS = 10 * 60_000;

/** The record, newest first, with a change that is not repaired yet. Seeing it again adds nothing. */
export function noticing(history: Drift[] = [], change: Change, now: number): [Drift, ...Drift[]] {
  const [last, ...older] = history;
  const isAlike =
    last &&
    last.deleted === change.deleted &&
    sameJson(last.fields, change.fields) &&
    last.manager === change.manager;
  if (isAlike && !last.repaired) return [last, ...older];
  const record = { ...change, time: timestamp(now), repaired: false };
  if (isAlike && now - Date.parse(last.time) < SERIES_MS)
    return [{ ...record, count: (last.count ?? 1) + 1 }, ...older];
  return [record, ...history.slice(0, MOST.records - 1)];
}

/** The record of an object that is as it should be. */
export function allRepaired(history: Drift[] | undefined): Drift[] | undefined {
  return history?.map((record) => ({ ...record, repaired: true }));
}

const PROMPT_REPAIRS = 5;
const LONGEST_WAIT_MS = 5 * 60_000;

/** A controller that puts its value back at once would otherwise be fought many times a second. */
export function repairIsDueAt({ time, count = 1 }: Drift): number {
  if (count <= PROMPT_REPAIRS) return 0;
  return Date.parse(time) + Math.min(1000 * 2 ** (count - PROMPT_REPAIRS), LONGEST_WAIT_MS);
}

export function describeChange({ deleted, fields = [], manager }: Change): string {
  return deleted ? "It was deleted" : `${manager ?? "Someone"} changed ${fields.join(", ")}`;
}

/** What is not repaired, in sentences. Empty if nothing is. */
export function lastingDrift(status: { drift?: Drift[] } | undefined): string {
  const lasting = status?.drift?.filter(({ repaired }) => !repaired) ?? [];
  return lasting.map((each) => `${describeChange(each)}.`).join(" ");
}
