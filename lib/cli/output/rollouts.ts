import type { OutputOf } from "@/lib/contract/endpoint";
import { type AppRevision, causeInWords, type compareRevisions } from "@/lib/contract/revisions";
import {
  PHASE_WORDS,
  type RolloutDetail,
  type RolloutOutlook,
  type RolloutRow,
  rulesInWords,
} from "@/lib/contract/rollouts";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { diffLines } from "./diff";
import { ago, indent, names, paragraphs, rest, section, table } from "./layout";
import { bad, busy, good, type Line, type Piece, quiet, strong, warning } from "./terminal";

const TONES = new Map(
  Object.entries({
    Completed: good,
    Passed: good,
    Healthy: good,
    Stable: good,
    Progressing: busy,
    Updating: busy,
    Soaking: busy,
    AwaitingApproval: warning,
    Paused: warning,
    Aborted: warning,
    Halted: bad,
    RolledBack: bad,
    Failed: bad,
  }),
);

function word(state: string): Piece {
  return (TONES.get(state) ?? quiet)(PHASE_WORDS[state as "Idle"] ?? state);
}

export function rolloutTable(rollouts: RolloutRow[], now: number): Line[] {
  const rows = rollouts.map((row) => [
    keyOf(row),
    word(row.phase),
    row.since ? ago(row.since, now) : "",
    row.message,
  ]);
  return table(rows, ["POLICY", "STATE", "SINCE", "MESSAGE"]);
}

export function rolloutLines(rollout: RolloutDetail, now: number): Line[] {
  const { phase, message, obstacle, stages, clusters, events } = rollout;
  const when = (time?: string): string => (time ? ago(time, now) : "");
  return paragraphs([
    [
      [strong(`RolloutPolicy ${keyOf(rollout)}`), " ", word(phase)],
      [message],
      ...(obstacle ? [[warning("The Subscription holds still: "), obstacle]] : []),
    ],
    table(
      stages.map((stage) => [
        stage.name,
        word(stage.state),
        `${stage.clusters.healthy}/${stage.clusters.total}`,
        when(stage.since),
        rulesInWords(stage),
        stage.note ?? "",
      ]),
      ["STAGE", "STATE", "HEALTHY", "SINCE", "RULES", "NOTE"],
    ),
    table(
      clusters.items.map((each) => [
        each.name,
        each.stage,
        word(each.state),
        `${each.revision ?? ""}`,
        when(each.since),
        each.message,
      ]),
      ["CLUSTER", "STAGE", "STATE", "REVISION", "SINCE", "MESSAGE"],
    ),
    section(
      "Decisions",
      table(
        events.items.map((each) => [
          when(each.when),
          each.what,
          `by ${each.who}`,
          each.reason ?? "",
        ]),
      ),
    ),
  ]);
}

export function stageLines(outlook: RolloutOutlook | undefined): Line[] {
  if (!outlook) return [];
  const rows = outlook.stages.map((stage, place) => [
    `${place + 1}. ${stage.name}`,
    stage.changing.total > 0 ? names(stage.changing) : quiet("no change"),
    rulesInWords(stage),
    stage.note ? warning(stage.note) : "",
  ]);
  return section(
    `In stages, by the RolloutPolicy ${outlook.policy} (on failure: ${outlook.onFailure})`,
    table(rows),
  );
}

export function revisionTable(revisions: AppRevision[], now: number): Line[] {
  if (revisions.length === 0) return [["It has no revision yet."]];
  const rows = revisions.map((row) => [
    `${row.sequence}`,
    causeInWords(row),
    row.author ?? quiet("unknown"),
    row.created ? ago(row.created, now) : "",
    `${row.clusters}`,
    names({ ...row.changed, items: row.changed.items.map(describe) }, 3),
  ]);
  return table(rows, ["REVISION", "CAUSE", "AUTHOR", "CREATED", "CLUSTERS", "CHANGED"]);
}

export function comparisonLines({ changes, note }: OutputOf<typeof compareRevisions>): Line[] {
  return paragraphs([
    ...changes.items.map(({ object, before, after }) => [
      [!before ? good("Added") : after ? busy("Changed") : bad("Removed"), ` ${describe(object)}`],
      ...indent(diffLines(before, after)),
    ]),
    changes.total === 0 ? [["The two revisions have the same content."]] : rest(changes),
    note ? [[quiet(note)]] : [],
  ]);
}
