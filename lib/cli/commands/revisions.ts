import { feedOf } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { currentState } from "@/lib/service/hub-view";
import { subscriptionAt } from "@/lib/service/lookups";
import {
  compareRevisions,
  fallbackOf,
  listRevisions,
  revisionNumbered,
} from "@/lib/service/revisions";
import { show } from "../confirm";
import { EXIT, type Exit } from "../exit";
import type { ConfirmFlags, HubFlags, OutputFlags, WaitFlags } from "../flags/common";
import { loadContext, withHub } from "../hub";
import { subscriptionNamed } from "../object-names";
import { comparisonLines, revisionTable } from "../output/rollouts";
import { print, printJson, strong } from "../output/terminal";
import { carryOut, finish } from "./carry-out";

export function revisions(
  flags: HubFlags & OutputFlags & { from?: number; to?: number },
  [name = ""]: string[],
): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const app = subscriptionNamed(name, namespace);
    const context = await loadContext(client);
    const list = listRevisions(context, app);
    if (flags.from === undefined && flags.to === undefined) {
      if (flags.output === "json") printJson(list);
      else print(revisionTable(list.revisions, Date.now()));
      return EXIT.done;
    }
    const to = flags.to ?? list.revisions[0]?.sequence ?? 1;
    const from = flags.from ?? list.revisions.find(({ sequence }) => sequence === to)?.previous;
    const comparison = compareRevisions(context, { ...app, from, to });
    if (flags.output === "json") printJson({ from, to, ...comparison });
    else print(comparisonLines(comparison));
    return EXIT.done;
  });
}

export function rollback(
  flags: ConfirmFlags & WaitFlags & { revision?: number },
  [name = ""]: string[],
): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const app = subscriptionNamed(name, namespace);
    const state = currentState((await loadContext(client)).fleet);
    const key = keyOf(subscriptionAt(state, app).metadata);
    const target = flags.revision
      ? revisionNumbered(state, app, flags.revision)
      : fallbackOf(state, key);
    if (!target) throw new Error(`${key} has no earlier revision.`);
    show(flags, [[strong(`Rollback of ${key} to revision ${target.spec.sequence}`)]]);
    const objects = [feedOf(target)];
    return finish(
      client,
      await carryOut(client, { action: "rollback", files: [], objects, namespace }, flags),
      flags,
    );
  });
}
