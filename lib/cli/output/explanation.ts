import type { DomainSplit, Explanation, FunnelStep, Verdict } from "@/lib/contract/placement";
import { describe } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { indent, names, paragraphs, rest, section, table } from "./layout";
import { problemLines, subscriptionTitle } from "./preview";
import { bad, good, type Line, quiet, strong, warning } from "./terminal";

/** An explanation whose verdicts are not paged. */
export type Report = Omit<Explanation, "verdicts"> & { verdicts: Verdict[] };

const BAR_WIDTH = 20;
const TONES = { Chosen: good, Idle: quiet, Waiting: warning, Excluded: quiet };

export function explanationLines(report: Report): Line[] {
  return paragraphs([
    ...opening(report),
    section(
      "Rules",
      report.rules.map((rule) => [rule]),
    ),
    section("Funnel", funnelLines(report.funnel)),
    ...report.splits.map(splitLines),
    section("Clusters", verdictLines(report.verdicts)),
  ]);
}

/** For one cluster, the rest of the fleet is left out. */
export function clusterLines(report: Report): Line[] {
  return paragraphs([...opening(report), verdictLines(report.verdicts)]);
}

function opening(report: Report): Line[][] {
  const { problems, warnings, workloads } = report;
  return [
    [subscriptionTitle(report), ...indent(table(workloads.map(workloadRow)))],
    [
      ...problemLines(bad("Problem"), problems),
      ...problemLines(warning("Warning"), { items: warnings, total: warnings.length }),
    ],
  ];
}

function workloadRow({ feed, divided, replicas, unplaced }: Report["workloads"][number]): Line {
  return [
    describe(feed),
    `${counted(replicas, "replica")}${divided ? "" : " on each cluster"}`,
    unplaced > 0 ? bad(`${unplaced} unplaced`) : "",
  ];
}

/** Anything above zero shows. */
function bar(count: number, most: number): string {
  return "█".repeat(count > 0 ? Math.ceil((count / most) * BAR_WIDTH) : 0);
}

function funnelLines(funnel: FunnelStep[]): Line[] {
  const fleet = funnel[0]?.remaining ?? 0;
  return table(
    funnel.map(({ step, remaining, dropped }) => [
      step,
      String(remaining),
      bar(remaining, fleet),
      dropped > 0 ? quiet(`${dropped} dropped`) : "",
    ]),
  );
}

function splitLines({ feed, key, constraint, skew, domains }: DomainSplit): Line[] {
  const most = Math.max(...domains.items.map(({ replicas }) => replicas));
  const rows = domains.items.map(({ value, replicas, clusters }) => [
    value,
    String(replicas),
    bar(replicas, most),
    quiet(names(clusters)),
  ]);
  const judged = constraint
    ? `Skew ${skew}, ${constraint.met ? "within" : "over"} the ${constraint.hard ? "required" : "preferred"} ${constraint.maxSkew}`
    : `Skew ${skew}, which no rule limits`;
  return section(`${describe(feed)} by ${key}`, [
    ...table(rows),
    ...rest(domains),
    [constraint?.met === false ? warning(judged) : quiet(judged)],
  ]);
}

function verdictLines(verdicts: Verdict[]): Line[] {
  return table(
    verdicts.flatMap(({ name, outcome, summary, details }) => [
      [strong(name), TONES[outcome](outcome), summary],
      ...details.map((detail) => ["", "", quiet(detail)]),
    ]),
  );
}
