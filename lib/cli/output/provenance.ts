import { blameLines, type ChangedField, changedFields, sourceName } from "@/lib/contract/blame";
import type { Feed } from "@/lib/contract/common";
import type { Blame, FieldAcross, Source } from "@/lib/contract/provenance";
import { describe } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { diffLines } from "./diff";
import { clusterNames, indent, paragraphs, rest, section, table } from "./layout";
import { bad, busy, good, type Line, type Piece, quiet, strong } from "./terminal";

const LONGEST_VALUE = 60;

function margin(source: Source | undefined): Piece {
  if (source?.type === "Override") return busy(`${source.override.name} #${source.sequence}`);
  return source?.type === "Placement" ? busy("placement") : quiet(source ? "feed" : "");
}

/** The object, with the source of each line beside it, and then the values that lost. */
export function annotatedLines(blame: Blame): Line[] {
  return paragraphs([
    [[strong(`${describe(blame.feed)} on ${blame.cluster.name}`)]],
    indent(table(blameLines(blame).map(({ source, text }) => [margin(source), text]))),
    section("Fields that differ from the feed", changedFields(blame).flatMap(historyLines)),
  ]);
}

function historyLines({ path, value, source, replaced }: ChangedField): Line[] {
  const rows = [{ value, source }, ...replaced].map((step, index) => [
    quiet(index === 0 ? "is" : "was"),
    brief(step.value ?? "(removed)"),
    step.source ? setBy(step.source) : "",
  ]);
  return [[path], ...indent(table(rows))];
}

function setBy(source: Source): string {
  return source.type === "Override"
    ? `${sourceName(source)}, priority ${source.priority}`
    : sourceName(source);
}

function brief(value: string): string {
  const line = value.replace(/\s*\n\s*/g, " ");
  return line.length > LONGEST_VALUE ? `${line.slice(0, LONGEST_VALUE)}…` : line;
}

export function comparisonLines(from: Blame, to: Blame): Line[] {
  const title = [
    strong(describe(from.feed)),
    ": ",
    bad(`- ${from.cluster.name}`),
    "  ",
    good(`+ ${to.cluster.name}`),
  ];
  const differences =
    from.yaml === to.yaml ? [["Both get the same object."]] : diffLines(from.yaml, to.yaml);
  return paragraphs([
    [title],
    indent(differences),
    ...[from, to].map((blame) =>
      section(
        `Not as in the feed, on ${blame.cluster.name}`,
        changedFields(blame).flatMap(historyLines),
      ),
    ),
  ]);
}

export function varyingLines(feed: Feed, { varying }: FieldAcross): Line[] {
  if (varying.total === 0) return [[`Every cluster gets the same ${describe(feed)}.`]];
  const rows = varying.items.map(({ path, values }) => [path, counted(values, "value")]);
  return section(`Fields of ${describe(feed)} that vary`, [...table(rows), ...rest(varying)]);
}

export function fieldLines(feed: Feed, path: string, { groups }: FieldAcross): Line[] {
  const blocks = groups.items.map(({ value = "(not set)", places, sources }) => [
    ...value.split("\n").map((line) => [strong(line)]),
    ...indent([
      [
        quiet("on "),
        clusterNames({ ...places, items: places.items.map(({ cluster }) => cluster) }),
      ],
      ...sources.items.map((source) => [quiet("by "), setBy(source)]),
      ...rest(sources),
    ]),
  ]);
  return section(`${path} of ${describe(feed)}`, paragraphs([...blocks, rest(groups)]));
}
