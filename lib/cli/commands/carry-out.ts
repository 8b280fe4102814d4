import { type Change, type HubChange, type Preview, writesAnything } from "@/lib/contract/changes";
import { isRefusal } from "@/lib/contract/errors";
import type { KubeClient } from "@/lib/kube/client";
import { commitChange, previewChange } from "@/lib/service/changes";
import { hasProblems } from "@/lib/service/plan";
import { requireConsent, show, willAsk } from "../confirm";
import { EXIT, type Exit } from "../exit";
import type { ConfirmFlags, FileFlags, WaitFlags } from "../flags/common";
import { loadContext } from "../hub";
import { blockerLines, previewLines, resultLines } from "../output/preview";
import { print, printJson, tell, warning } from "../output/terminal";
import { type Changes, changesThrough } from "../remote";
import { awaitDelivery } from "../wait";

/* What every command that changes the hub does: show the plan, ask, write, report. */

export interface ChangeFlags extends ConfirmFlags, FileFlags, WaitFlags {
  ignoreNotFound?: boolean;
}

interface Outcome {
  results: HubChange[];
  preview: Preview;
}

const ATTEMPTS = 5;
const QUESTIONS = {
  apply: "Apply this?",
  delete: "Delete this?",
  rebalance: "Rebalance?",
  restore: "Restore this?",
  rollback: "Roll back?",
  pause: "Pause this?",
  resume: "Resume this?",
  cordon: "Cordon this?",
  drain: "Drain this?",
  uncordon: "Uncordon this?",
  failover: "Fail this over?",
  mark: "Label and taint this?",
};

export async function throughConsole(
  url: URL,
  what: Pick<Change, "action" | "files">,
  flags: ChangeFlags,
): Promise<Exit> {
  const change = { ...what, objects: [], namespace: flags.namespace ?? "default" };
  return report(await showAndCommit(async () => changesThrough(url), change, flags), flags);
}

export function carryOut(client: KubeClient, change: Change, flags: ChangeFlags): Promise<Outcome> {
  async function open(): Promise<Changes> {
    const context = await loadContext(client);
    return {
      preview: (input) => previewChange(context, input),
      commit: (input) => commitChange(context, input),
    };
  }
  return showAndCommit(open, change, flags);
}

/** Writes only what it has shown. If the hub moves in between, it shows the new plan first. */
async function showAndCommit(
  open: () => Promise<Changes>,
  change: Change,
  flags: ChangeFlags,
): Promise<Outcome> {
  for (let attempt = 1; ; attempt++) {
    let changes = await open();
    const preview = await changes.preview(change);
    show(flags, previewLines(preview, flags));
    if (preview.blockers.length > 0) return { results: [], preview };
    if (writesAnything(preview) && willAsk(flags)) {
      await requireConsent(flags, QUESTIONS[change.action]);
      // A person may take minutes to answer.
      changes = await open();
    }
    try {
      return await changes.commit({ ...change, previewId: preview.id });
    } catch (error) {
      // Only a refusal that comes with a new preview says that nothing has been written.
      if (!isRefusal(error) || !error.body.preview || attempt === ATTEMPTS) throw error;
      tell([[warning("The hub has changed since that preview. This is the new one.")], []]);
    }
  }
}

export function report({ results, preview }: Outcome, flags: ChangeFlags, updated?: string): Exit {
  if (flags.output === "json") {
    printJson(flags.summary ? { results } : { results, preview });
    tell(blockerLines(preview));
  } else print(resultLines(results, updated));

  if (preview.blockers.length > 0) tell([["Nothing was written."]]);
  else if (hasProblems(preview)) tell([[warning("Done, but the plan has problems.")]]);
  const missesOne = !flags.ignoreNotFound && results.some(({ action }) => action === "Absent");
  return hasProblems(preview) || missesOne ? EXIT.problems : EXIT.done;
}

/** Reports what was written and, with `--wait`, what becomes of it. */
export async function finish(
  client: KubeClient,
  outcome: Outcome,
  flags: ChangeFlags,
): Promise<Exit> {
  const { results, preview } = outcome;
  if (!flags.wait || preview.blockers.length > 0) return report(outcome, flags);
  if (flags.output !== "json") print(resultLines(results));
  const awaited = await awaitDelivery(
    client,
    results.map(({ object }) => object),
    flags.timeout,
  );
  if (flags.output === "json")
    printJson({ results, preview: flags.summary ? undefined : preview, awaited });
  const hasFailed = hasProblems(preview) || awaited.some(({ outcome }) => outcome === "Failed");
  return hasFailed ? EXIT.problems : EXIT.done;
}
