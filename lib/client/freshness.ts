import { useQuery } from "@tanstack/react-query";
import { useIsOffline } from "./events";
import { queries } from "./queries";

/** Whether the pages show what was last seen, rather than what is. */
export function useIsStale(): boolean {
  const lost = useIsOffline();
  const { data: session } = useQuery({ ...queries.session, refetchOnMount: false });
  return lost || Boolean(session?.stale.length);
}
