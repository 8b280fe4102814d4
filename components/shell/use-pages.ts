import { useDenied } from "@/lib/client/rights";
import { PAGES } from "./pages";

const OF_WHOLE_HUB = [PAGES.works, PAGES.nodes, PAGES.whatIf];

/** The sections that the user has a part in. */
export function usePages(): (typeof PAGES)[keyof typeof PAGES][] {
  const isTeamOnly = useDenied("readFleet") !== undefined;
  return Object.values(PAGES).filter((page) => !(isTeamOnly && OF_WHOLE_HUB.includes(page)));
}
