import type { ApprovalDetail, RevisionRow } from "@/lib/contract/overrides";
import { describe } from "@/lib/model/feed";
import { globalizations, localizations, type OverrideName } from "@/lib/model/resources";
import { decideApproval, getApproval, latestRevision } from "@/lib/service/approvals";
import { requireConsent, show, willAsk } from "../confirm";
import { EXIT, type Exit, UsageError } from "../exit";
import type { ConfirmFlags } from "../flags";
import { loadContext, withHub } from "../hub";
import { hubKindNamed, parseReference } from "../object-names";
import { diffLines } from "../output/diff";
import { indent, paragraphs } from "../output/layout";
import { type Detail, impactLines, reach } from "../output/preview";
import { type Line, print, printJson, strong } from "../output/terminal";

interface DecideFlags extends ConfirmFlags {
  reason?: string;
  revision?: number;
}

type Decision = "Approved" | "Rejected";

const LONGEST_REASON = 2000;

export function approve(flags: DecideFlags, [name = ""]: string[]): Promise<Exit> {
  return decide("Approved", name, flags);
}

export function reject(flags: DecideFlags, [name = ""]: string[]): Promise<Exit> {
  return decide("Rejected", name, flags);
}

function decide(decision: Decision, name: string, flags: DecideFlags): Promise<Exit> {
  const { reason } = flags;
  if (reason && reason.length > LONGEST_REASON) {
    throw new UsageError(`--reason takes at most ${LONGEST_REASON} characters.`);
  }
  return withHub(flags, async ({ client, namespace }) => {
    const override = overrideNamed(name, namespace);
    let context = await loadContext(client);
    const { revision } = requireWaiting(latestRevision(context, override), flags.revision);
    const detail = await getApproval(context, { revision });
    show(flags, revisionLines(detail, flags));
    if (willAsk(flags)) {
      await requireConsent(flags, decision === "Approved" ? "Approve this?" : "Reject this?");
      // A person may take minutes to answer.
      context = await loadContext(client);
    }
    const impactId = detail.impact?.id;
    const row = await decideApproval(context, { revision, decision, reason, impactId });
    if (flags.output === "json") printJson(row);
    else print([[`${titleOf(row)}: ${row.outcome}`]]);
    return EXIT.done;
  });
}

function overrideNamed(text: string, defaultNamespace: string): OverrideName {
  const { type, namespace, name } = parseReference(text, defaultNamespace);
  const kind = hubKindNamed(type);
  if (kind === globalizations) return { kind: "Globalization", name };
  if (kind === localizations) return { kind: "Localization", namespace, name };
  throw new UsageError(`Only a Globalization (glob) or a Localization (loc) waits, not "${type}".`);
}

function requireWaiting(latest: RevisionRow, insisted: number | undefined): RevisionRow {
  if (insisted !== undefined && insisted !== latest.sequence) {
    const name = describe(latest.override);
    throw new Error(`The latest revision of ${name} is ${latest.sequence}, not ${insisted}.`);
  }
  if (latest.state === "Waiting") return latest;
  throw new Error(`${titleOf(latest)} is not waiting: ${latest.outcome}`);
}

function titleOf({ override, sequence }: RevisionRow): string {
  return `Revision ${sequence} of ${describe(override)}`;
}

function revisionLines(revision: ApprovalDetail, detail: Detail): Line[] {
  const { author, deleted, before, after, impact } = revision;
  const facts = `, by ${author ?? "an unknown author"}${deleted ? ", deletes it" : ""}`;
  return paragraphs([
    [
      [strong(titleOf(revision)), facts],
      ...(detail.summary ? [] : indent(diffLines(before, after))),
    ],
    impact ? impactLines(impact, detail) : [],
    impact ? [[strong("Once approved: "), reach(impact)]] : [],
  ]);
}
