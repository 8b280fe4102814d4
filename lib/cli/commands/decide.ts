import type { ApprovalDetail, DecisionPreview, RevisionRow } from "@/lib/contract/overrides";
import { uniqueBy } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { getApproval, latestRevision } from "@/lib/service/approvals";
import type { Context } from "@/lib/service/context";
import { decide, previewDecision } from "@/lib/service/decisions";
import { onceAgreed, show } from "../confirm";
import { EXIT, type Exit, UsageError } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { loadContext, withHub } from "../hub";
import { clusterAmong, overrideNamed } from "../object-names";
import { diffLines } from "../output/diff";
import { clusterNames, indent, paragraphs } from "../output/layout";
import { type Detail, impactLines, problemLine, reach } from "../output/preview";
import { type Line, print, printJson, strong, tell, warning } from "../output/terminal";
import { namesPolicy, order } from "./rollouts";

interface DecideFlags extends ConfirmFlags {
  reason?: string;
  revision?: number;
  cluster?: string[];
}

type Decision = "Approved" | "Rejected";

const LONGEST_REASON = 2000;

export function approve(flags: DecideFlags, names: string[]): Promise<Exit> {
  return decideOn("Approved", names, flags);
}

export function reject(flags: DecideFlags, names: string[]): Promise<Exit> {
  return decideOn("Rejected", names, flags);
}

function decideOn(decision: Decision, names: string[], flags: DecideFlags): Promise<Exit> {
  checkUsage(names, flags);
  if (namesPolicy(names)) return order(decision, flags, names);
  const approves = decision === "Approved";
  return withHub(flags, async ({ client, namespace }) => {
    const overrides = uniqueBy(
      names.map((name) => overrideNamed(name, namespace)),
      describe,
    );
    let context = await loadContext(client);
    const details = await Promise.all(
      overrides.map((override) =>
        waitingDetail(context, latestRevision(context, override), flags.revision),
      ),
    );
    const choice = {
      revisions: details.map(({ revision }) => revision),
      clusters: chosenClusters(details, flags.cluster),
    };
    const preview = await previewDecision(context, choice);
    if (approves && preview.cannotApprove) throw new Error(preview.cannotApprove);
    show(flags, decisionLines(details, preview, flags));
    context = await onceAgreed(flags, approves ? "Approve this?" : "Reject this?", context);
    const impactId = preview.impact.id;
    const { decided } = await decide(context, {
      ...choice,
      decision,
      reason: flags.reason,
      impactId,
    });
    report(decided, preview, flags);
    if (!approves || preview.impact.problems === 0) return EXIT.done;
    tell([[warning("Approved, but the plan has problems.")]]);
    return EXIT.problems;
  });
}

function checkUsage(names: string[], { reason, revision }: DecideFlags): void {
  if (reason && reason.length > LONGEST_REASON) {
    throw new UsageError(`--reason takes at most ${LONGEST_REASON} characters.`);
  }
  if (revision !== undefined && names.length > 1)
    throw new UsageError("--revision is for one override.");
}

function waitingDetail(
  context: Context,
  latest: RevisionRow,
  insisted?: number,
): Promise<ApprovalDetail> {
  if (insisted !== undefined && insisted !== latest.sequence) {
    const name = describe(latest.override);
    throw new Error(`The latest revision of ${name} is ${latest.sequence}, not ${insisted}.`);
  }
  if (latest.state === "Waiting") return getApproval(context, latest);
  throw new Error(`${titleOf(latest)} is not waiting: ${latest.outcome}`);
}

function chosenClusters(details: ApprovalDetail[], names?: string[]): string[] | undefined {
  const waiting = details.flatMap(({ awaitedOn }) => awaitedOn.items);
  return names?.map((name) => keyOf(clusterAmong(waiting, name, "that wait for this")));
}

function report(
  decided: RevisionRow[],
  { findings, impact }: DecisionPreview,
  flags: DecideFlags,
): void {
  if (flags.output === "json")
    printJson({ decided, findings, impact: flags.summary ? undefined : impact });
  else print(decided.map((row) => [`${titleOf(row)}: ${row.outcome}`]));
}

function titleOf({ override, sequence }: RevisionRow): string {
  return `Revision ${sequence} of ${describe(override)}`;
}

function decisionLines(
  revisions: ApprovalDetail[],
  { impact, findings }: DecisionPreview,
  detail: Detail,
): Line[] {
  return paragraphs([
    ...revisions.map((revision) => revisionLines(revision, detail)),
    impactLines(impact, detail),
    findings.map((finding) => problemLine(warning("Finding"), finding)),
    [[strong("Once approved: "), reach(impact)]],
  ]);
}

function revisionLines(revision: ApprovalDetail, { summary }: Detail): Line[] {
  const { author, deleted, before, after, runsOn } = revision;
  const facts = `, by ${author ?? "an unknown author"}${deleted ? ", deletes it" : ""}`;
  const running =
    runsOn.total > 0 ? `. It already runs on ${clusterNames(runsOn)}, and stays there.` : "";
  return [
    [strong(titleOf(revision)), facts, running],
    ...(summary ? [] : indent(diffLines(before, after))),
  ];
}
