import type { WorkDetail, WorkRow } from "@/lib/contract/works";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { driftLines } from "./drift";
import { ago, healthWord, marks, paragraphs, section, table } from "./layout";
import { problemLine } from "./preview";
import { bad, type Line, quiet, strong, warning } from "./terminal";

export function workTable(works: WorkRow[]): Line[] {
  const rows = works.map((work) => [
    keyOf(work),
    healthWord(work.health),
    marks(work),
    work.cluster?.name ?? "",
    String(work.manifests),
    work.message,
  ]);
  return table(rows, ["NAME", "HEALTH", "STATE", "CLUSTER", "MANIFESTS", "MESSAGE"]);
}

export function workLines(work: WorkDetail, now: number): Line[] {
  const { health, message, cluster, lastContact, objects } = work;
  const heard = lastContact ? `, last heard ${ago(lastContact, now)}` : "";
  const where = quiet(cluster ? ` (on ${cluster.name}${heard})` : "");
  const title = [strong(`ManifestWork ${keyOf(work)}`), " ", healthWord(health), where];
  const manifests = objects.items.map((each) => [
    describe(each.feed),
    healthWord(each.health),
    each.strategy,
    each.feedback.map(({ name, value }) => `${name}=${value}`).join(" "),
    each.message,
  ]);
  return paragraphs([
    [[...title, " ", marks(work)], ...(message ? [[message]] : [])],
    [
      ...work.problems.map((problem) => problemLine(bad("Problem"), problem)),
      ...work.warnings.map((problem) => problemLine(warning("Warning"), problem)),
    ],
    table(
      work.conditions.map(({ type, status, reason, message: why }) => [type, status, reason, why]),
      ["CONDITION", "STATUS", "REASON", "MESSAGE"],
    ),
    table(manifests, ["MANIFEST", "HEALTH", "STRATEGY", "FEEDBACK", "MESSAGE"]),
    section("Drift", driftLines(objects.items, now)),
  ]);
}
