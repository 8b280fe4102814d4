import type { Verdict } from "@/lib/contract/placement";
import { keyOf } from "@/lib/model/object";
import { explainPlacement } from "@/lib/service/placement";
import { EXIT, type Exit } from "../exit";
import type { HubFlags, OutputFlags } from "../flags";
import { loadContext, ONE_PAGE, withHub } from "../hub";
import { subscriptionNamed } from "../object-names";
import { clusterLines, explanationLines } from "../output/explanation";
import { print, printJson } from "../output/terminal";

interface ExplainFlags extends HubFlags, OutputFlags {
  cluster?: string;
}

export function explain(flags: ExplainFlags, [name = ""]: string[]): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const input = { ...subscriptionNamed(name, namespace), ...ONE_PAGE, q: "" };
    const all = explainPlacement(await loadContext(client), input);
    const { cluster } = flags;
    const verdicts = cluster === undefined ? all.verdicts.items : on(cluster, all.verdicts.items);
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
