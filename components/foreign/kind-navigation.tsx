import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Fragment, type ReactNode } from "react";
import { navigationStyle, NAVIGATION } from "@/components/shell/navigation";
import { Link } from "@/components/ui/link";
import { foreignQueries } from "@/lib/client/live";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { ForeignKindView } from "@/lib/contract/foreign";
import { groupBy } from "@/lib/model/collections";

/** The kind in the address, else the first that the hub serves. */
export function useChosenKind(kinds: ForeignKindView[] = []): ForeignKindView | undefined {
  const wanted = useUrlState().get("kind");
  return (
    kinds.find(({ id }) => id === wanted) ??
    kinds.find(({ namespaced }) => namespaced !== undefined)
  );
}

/** In place of the main navigation, on a hub where Berth has nothing of its own. */
export function KindNavigation(): ReactNode {
  const kinds = useQuery(foreignQueries.kinds({})).data?.kinds ?? [];
  const chosen = useChosenKind(kinds);
  return (
    <nav aria-label="Main" className={NAVIGATION}>
      {[...groupBy(kinds, ({ system }) => system)].map(([system, own]) => (
        <Fragment key={system}>
          <p className="flex h-8 shrink-0 items-center px-2 text-xs text-muted lg:items-end">
            {system}
          </p>
          {own.map(({ id, kind, namespaced }) => (
            <Link
              key={id}
              href={urls.foreign({ kind: id })}
              aria-current={id === chosen?.id ? "page" : undefined}
              className={clsx(navigationStyle(id === chosen?.id), "justify-between")}
            >
              {kind}
              {namespaced === undefined && <span className="text-xs font-normal">absent</span>}
            </Link>
          ))}
        </Fragment>
      ))}
    </nav>
  );
}
