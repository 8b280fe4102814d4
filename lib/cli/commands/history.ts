import type { Release } from "@/lib/contract/history";
import { historyOf } from "@/lib/engine/overrides/revisions";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { latestRevision } from "@/lib/service/approvals";
import { listReleases } from "@/lib/service/history";
import { currentState } from "@/lib/service/hub-view";
import { restorable } from "@/lib/service/override-revisions";
import { EXIT, type Exit } from "../exit";
import type { ConfirmFlags, HubFlags, OutputFlags } from "../flags/common";
import { loadContext, ONE_PAGE, withHub } from "../hub";
import { overrideNamed } from "../object-names";
import { clusterNames, table } from "../output/layout";
import { type Piece, print, printJson, quiet, warning } from "../output/terminal";
import { carryOut, report } from "./carry-out";

const HEADINGS = ["When", "Override", "Revision", "Who", "Where", "Why"];

export function history(flags: HubFlags & OutputFlags, [name]: string[]): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const override = name === undefined ? undefined : overrideNamed(name, namespace);
    const context = await loadContext(client);
    // It throws for a mistyped name, which must not pass for an empty history.
    if (override) latestRevision(context, override);
    const { items } = listReleases(context, { ...override, ...ONE_PAGE, sort: "when" });
    if (flags.output === "json") printJson({ releases: items });
    else if (items.length === 0) print([["Nothing has been released or rejected."]]);
    else print(table(items.map(rowOf), HEADINGS));
    return EXIT.done;
  });
}

function rowOf(release: Release): Piece[] {
  const { when, override, sequence, deleted, who, how, why } = release;
  return [
    when ?? quiet("unknown"),
    describe(override),
    deleted ? `${sequence} (deletion)` : `${sequence}`,
    who ?? quiet("unknown"),
    whereOf(release),
    how === "Rejection" ? warning(why) : why,
  ];
}

function whereOf({ clusters, subscription }: Release): Piece {
  if (clusters) return clusterNames(clusters, 3);
  return subscription ? keyOf(subscription) : quiet("all its clusters");
}

export function restore(
  flags: ConfirmFlags & { revision: number },
  [name = ""]: string[],
): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const override = overrideNamed(name, namespace);
    const state = currentState((await loadContext(client)).fleet);
    const revision = historyOf(state, override).find(
      ({ spec }) => spec.sequence === flags.revision,
    );
    const title = `Revision ${flags.revision} of ${describe(override)}`;
    if (!revision) throw new Error(`${title} is not on the hub.`);
    const object = restorable(state, revision);
    if (!object) {
      throw new Error(
        `${title} is ${revision.spec.deleted ? "a deletion" : "the current one"}, so there is nothing to restore.`,
      );
    }
    return report(
      await carryOut(client, { action: "restore", files: [], objects: [object], namespace }, flags),
      flags,
    );
  });
}
