import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { paramIn, useArrangement, useUrlState } from "@/lib/client/url-state";
import { decimal } from "@/lib/client/wording";
import { type ServedPage, SORTED_AT_MOST } from "@/lib/contract/live";

/** In a list that an API server pages, the URL has a token in place of the page's number. */
export function useServedPage(scope?: string): Omit<ServedPage, "size"> {
  const { sort, order } = useArrangement(scope);
  return { sort, order, after: useUrlState().get(paramIn(scope, "page")) };
}

export function ServedPager({ next, scope }: { next?: string; scope?: string }): ReactNode {
  const url = useUrlState();
  const param = paramIn(scope, "page");
  return (
    <div className="ml-auto flex gap-2">
      {url.get(param) && <Button onClick={() => url.push({ [param]: "" })}>First page</Button>}
      {next && <Button onClick={() => url.push({ [param]: next })}>Next page</Button>}
    </div>
  );
}

export function PartlySorted({ scope, banner }: { scope?: string; banner?: boolean }): ReactNode {
  const url = useUrlState();
  const unsort = (): void =>
    url.push(
      Object.fromEntries(["sort", "order", "page"].map((name) => [paramIn(scope, name), ""])),
    );
  return (
    <Notice
      tone="warn"
      banner={banner}
      title={`Only the first ${decimal(SORTED_AT_MOST)} objects are sorted and listed`}
      action={<Button onClick={unsort}>List all, unsorted</Button>}
    >
      Choose a namespace or a label selector to have fewer.
    </Notice>
  );
}
