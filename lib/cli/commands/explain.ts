import type { Verdict } from "@/lib/contract/placement";
import { keyOf } from "@/lib/model/object";
import { explainPlacement } from "@/lib/service/placement";
import { EXIT, type Exit, UsageError } from "../exit";
import type { HubFlags } from "../flags/common";
import { loadContext, ONE_PAGE, withHub } from "../hub";
import { subscriptionNamed } from "../object-names";
import { clusterLines, explanationLines } from "../output/explanation";
import { print, printJson } from "../output/terminal";
import { explainFeed, type ProvenanceFlags } from "./provenance";

interface ExplainFlags extends HubFlags, ProvenanceFlags {
  feed?: string;
}

export function explain(flags: ExplainFlags, [name = ""]: string[]): Promise<Exit> {
  if (flags.field !== undefined && flags.feed === undefined)
    throw new UsageError("--field needs --feed.");
  return withHub(flags, async ({ client, namespace }) => {
    const app = subscriptionNamed(name, namespace);
    const context = await loadContext(client);
    if (flags.feed !== undefined) {
      explainFeed(context, app, flags.feed, flags);
      return EXIT.done;
    }
    const all = explainPlacement(context, { ...app, ...ONE_PAGE, sort: "verdict" });
    const { cluster } = flags;
    const verdicts = cluster?.flatMap((one) => on(one, all.verdicts.items)) ?? all.verdicts.items;
    const report = { ...all, verdicts };
    if (flags.output === "json") printJson(report);
    else print(cluster === undefined ? explanationLines(report) : clusterLines(report));
    return EXIT.done;
  });
}

function on(cluster: string, verdicts: Verdict[]): Verdict[] {
  const found = verdicts.filter((verdict) => [verdict.name, keyOf(verdict)].includes(cluster));
  if (found.length === 0) throw new Error(`No cluster is named ${cluster}.`);
  return found;
}
