import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { OutOfReach } from "@/lib/contract/live";

interface ReachedProps<T> {
  query: UseQueryResult<T | OutOfReach>;
  what: string;
  children: (data: T) => ReactNode;
}

export function isReached<T extends object>(data: T | OutOfReach | undefined): data is T {
  return data !== undefined && !("outOfReach" in data);
}

/** Every state of a read from a member, of which one is that the hub has no way there. */
export function Reached<T extends object>({ query, what, children }: ReachedProps<T>): ReactNode {
  return (
    <Loaded query={query} what={what} skeleton={<RowsSkeleton rows={6} />}>
      {(data) =>
        isReached(data) ? (
          children(data)
        ) : (
          <Notice tone="info" title="The hub cannot reach this cluster">
            {data.outOfReach}
          </Notice>
        )
      }
    </Loaded>
  );
}
