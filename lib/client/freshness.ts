import { useQuery } from "@tanstack/react-query";
import { useConnection } from "./events";
import { queries } from "./queries";

/** Whether the pages show what was last seen, rather than what is. */
export function useIsStale(): boolean {
  const lost = useConnection((connection) => connection.state === "lost");
  const { data: session } = useQuery({ ...queries.session, refetchOnMount: false });
  return lost || Boolean(session?.stale.length);
}
