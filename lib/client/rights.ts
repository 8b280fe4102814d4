import { useQuery } from "@tanstack/react-query";
import type { Rights, Rule } from "@/lib/contract/access";
import type { Feed } from "@/lib/contract/common";
import { covers } from "@/lib/model/grant";
import { isHubGroup } from "@/lib/model/kinds/define";
import { queries } from "./queries";

const RULE_OF_KIND = new Map<string, Rule>([
  ["ManagedCluster", "manageClusters"],
  ["ManifestWork", "editWorks"],
  ["Grant", "administer"],
]);

/** An override's name does not tell whose it is, so its preview has the last word. */
const BY_FEED = ["Globalization", "Localization", "OverrideRevision"];

export function whyNotWrite({ denied, unbound, teams }: Rights, object: Feed): string | undefined {
  const isFeed = !isHubGroup(object.apiVersion);
  const rule = !isFeed && RULE_OF_KIND.get(object.kind);
  if (rule) return denied[rule];
  if (denied.edit || unbound || (!isFeed && BY_FEED.includes(object.kind))) return denied.edit;
  const isOwn = teams.some(
    (team) => team.edits && (isFeed ? covers(team, object) : team.team === object.namespace),
  );
  return isOwn
    ? undefined
    : `You are not an editor of the team that this ${object.kind} belongs to.`;
}

/**
 * Why the user may not do something, for the `denied` of a button or a menu item. Give it a rule, such
 * as an endpoint's, or the object that would be written. Undefined if they may, or while that is unknown.
 */
export function useDenied(what: Rule | Feed | undefined): string | undefined {
  const rights = useQuery(queries.session).data?.rights;
  if (!rights || !what) return undefined;
  return typeof what === "string" ? rights.denied[what] : whyNotWrite(rights, what);
}
