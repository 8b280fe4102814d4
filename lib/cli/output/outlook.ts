import type { Outlook } from "@/lib/contract/placement";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";
import { indent, paragraphs, rest, section, table } from "./layout";
import { clusterRow, reach, subscriptionTitle } from "./preview";
import { bad, good, type Line, quiet, strong } from "./terminal";

/** Ends with what matters most, since a terminal shows the end. */
export function outlookLines({ impact, shortfalls }: Outlook): Line[] {
  const placed = impact.subscriptions.items.filter(({ clusters }) => clusters.total > 0);
  const moves = placed.map((app) => [
    subscriptionTitle(app),
    ...indent([...table(app.clusters.items.map(clusterRow)), ...rest(app.clusters)]),
  ]);
  const gaps = table(shortfalls.items.map((app) => [bad(keyOf(app)), app.problem.message]));
  const affected = counted(impact.subscriptions.total, "Subscription");
  return paragraphs([
    ...moves,
    rest(impact.subscriptions),
    section("Would no longer fit", [...gaps, ...rest(shortfalls)]),
    [
      [strong("What if: "), `${affected} affected, and ${reach(impact)}`],
      [
        shortfalls.total === 0 ? good("Nothing stops fitting. ") : "",
        quiet("Nothing was written."),
      ],
    ],
  ]);
}
