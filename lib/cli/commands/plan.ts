import type { Change } from "@/lib/contract/changes";
import { isBackup } from "@/lib/model/backup";
import { hasProblems, planOffline, planOnline } from "@/lib/service/plan";
import { EXIT, type Exit } from "../exit";
import { readFiles } from "../files";
import type { FileFlags, HubFlags, OutputFlags } from "../flags/common";
import { blockerLines, previewLines } from "../output/preview";
import { print, printJson, tell } from "../output/terminal";

interface PlanFlags extends HubFlags, OutputFlags, FileFlags {
  offline?: boolean;
  summary?: boolean;
}

type Plan = Awaited<ReturnType<typeof planOnline>>;

export async function plan(flags: PlanFlags): Promise<Exit> {
  const files = await readFiles(flags.filename ?? []);
  if (!flags.offline && !flags.console && files.some(({ text }) => isBackup(text)))
    return (await import("./rebuild")).rebuild(flags, files, false);
  const change: Change = {
    action: "apply",
    files,
    objects: [],
    namespace: flags.namespace ?? "default",
  };
  if (flags.console) return throughConsole(flags.console, change, flags);
  const planned = flags.offline ? planOffline(change) : await onHub(flags, change);
  const { preview } = planned;
  if (flags.output === "json") {
    printJson(flags.summary ? planned.summary : planned.report);
    tell(blockerLines(preview));
  } else print(previewLines(preview, flags));
  return hasProblems(preview) ? EXIT.problems : EXIT.done;
}

async function onHub(flags: HubFlags, change: Change): Promise<Plan> {
  // An offline plan has no use for the HTTP client, which is slow to load.
  const { loadContext, withHub } = await import("../hub");
  return withHub(flags, async ({ client, namespace }) =>
    planOnline(await loadContext(client), { ...change, namespace }),
  );
}

/** A console cuts long lists short, so it has a preview to give, not a whole report. */
async function throughConsole(url: URL, change: Change, flags: PlanFlags): Promise<Exit> {
  const preview = await (await import("../remote")).changesThrough(url).preview(change);
  if (flags.output === "json") printJson({ preview });
  else print(previewLines(preview, flags));
  return hasProblems(preview) ? EXIT.problems : EXIT.done;
}
