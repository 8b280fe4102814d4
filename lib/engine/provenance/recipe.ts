import { isChart, withValues } from "@/lib/model/chart";
import type { HubState } from "@/lib/model/hub-state";
import { withoutServerFields } from "@/lib/model/input-strip";
import type { AnyObject } from "@/lib/model/object";
import type { OverrideEntry, OverrideRevision } from "@/lib/model/resources";
import { withReplicas } from "@/lib/model/workload";
import { applyEntries } from "../overrides/apply";
import { patchesOf } from "../overrides/revisions";

/** What one cluster's object is made of. */
export interface Recipe {
  /** The feed, with a Secret open. */
  feed: AnyObject;
  /** In the order of application. They are known to apply. */
  revisions: OverrideRevision[];
  /** A divided count. */
  replicas?: number;
}

/** With `extra` after the Globalizations. Undefined if a patch then fails. */
export function renderRecipe(
  state: HubState,
  { feed, revisions, replicas }: Recipe,
  extra: OverrideEntry[] = [],
): AnyObject | undefined {
  const entriesOf = (kind: string): OverrideEntry[] =>
    revisions
      .filter(({ spec }) => spec.override.kind === kind)
      .flatMap((revision: OverrideRevision) => patchesOf(state, revision));
  const result = applyEntries(isChart(feed) ? withValues(feed) : feed, [
    ...entriesOf("Globalization"),
    ...extra,
    ...entriesOf("Localization"),
  ]);
  if ("failure" in result) return undefined;
  const object = withoutServerFields(result.object);
  return replicas === undefined ? object : withReplicas(object, replicas);
}
