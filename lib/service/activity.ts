import { stringify } from "csv-stringify/sync";
import type * as contract from "@/lib/contract/activity";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import { describe } from "@/lib/model/feed";
import { covers, type Terms } from "@/lib/model/grant";
import { compareText } from "@/lib/model/object";
import { oncePerObject } from "@/lib/model/collections";
import { isHubGroup } from "@/lib/model/kinds/define";
import { type ActivityRecord, activityRecords } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";
import { pageOf, select } from "./lists";
import { rightsOf } from "./rights";

type Row = contract.ActivityRow;
const MOST_USERS = 200;
const IN_TEAM_NAMESPACE = ["Subscription", "HelmChart", "RolloutPolicy", "Grant"];

function latestFirst(records: ActivityRecord[]): Row[] {
  return records
    .sort((a, b) => a.spec.sequence - b.spec.sequence)
    .flatMap(rowsIn)
    .reverse()
    .sort((a, b) => compareText(b.time, a.time));
}

const rowsIn = oncePerObject(({ spec: { sequence, entries } }: ActivityRecord): Row[] =>
  entries.map(({ source, marks, ...entry }, place) => ({ id: `${sequence}.${place}`, ...entry })),
);

async function visibleRows(context: Context): Promise<Row[]> {
  const { activity } = context.fleet;
  if (!activity.loaded) {
    const cause = activity.failure?.message ?? "it has not been read yet";
    throw refusal("Unavailable", `The log cannot be read from the hub: ${cause}.`);
  }
  const rows = activity.derived(latestFirst);
  const readsAll = await context.caller.access?.may({ verb: "list", resource: activityRecords });
  if (readsAll ?? true) return rows;
  const { teams } = rightsOf(context);
  if (teams.length === 0)
    throw refusal("Forbidden", "You may not read the log. It takes the role berth-viewer.");
  return rows.filter((row) => concerns(teams, row));
}

export function concerns(teams: Terms[], { object, feed }: Pick<Row, "object" | "feed">): boolean {
  return teams.some((terms) =>
    feed || !isHubGroup(object.apiVersion)
      ? covers(terms, feed ?? object)
      : IN_TEAM_NAMESPACE.includes(object.kind) && object.namespace === terms.team,
  );
}

function selected(rows: Row[], filters: contract.ActivityFilters): Row[] {
  const { user, action, from, to, sort } = filters;
  const wanted = rows.filter(
    (row) =>
      (!user || row.user === user) &&
      (!action || row.action === action) &&
      (!from || row.time.slice(0, 10) >= from) &&
      (!to || row.time.slice(0, 10) <= to),
  );
  const order = {
    when: () => [],
    user: (row: Row) => [row.user ?? ""],
    action: (row: Row) => [row.action],
    object: (row: Row) => [describe(row.object)],
  }[sort];
  return select(wanted, filters, {
    text: (row) =>
      [row.user, describe(row.object), row.feed && describe(row.feed), row.detail].join(" "),
    order,
  });
}

export async function listActivity(
  context: Context,
  input: InputOf<typeof contract.listActivity>,
): Promise<OutputOf<typeof contract.listActivity>> {
  const rows = await visibleRows(context);
  const users = [...new Set(rows.flatMap(({ user }) => user ?? []))].slice(0, MOST_USERS).sort();
  return { ...pageOf(selected(rows, input), input, (row) => row), users };
}

const COLUMNS = ["time", "user", "action", "kind", "namespace", "name", "detail"];

export async function exportActivity(
  context: Context,
  { format, ...filters }: InputOf<typeof contract.exportActivity>,
): Promise<OutputOf<typeof contract.exportActivity>> {
  const rows = selected(await visibleRows(context), filters);
  const flat = (): object[] => rows.map((row) => ({ ...row, ...row.object }));
  // A spreadsheet would run a name or a reason that starts with "=".
  const options = { header: true, columns: COLUMNS, escape_formulas: true };
  const text = format === "json" ? JSON.stringify(rows, null, 2) : stringify(flat(), options);
  return { name: `berth-activity.${format}`, text };
}
