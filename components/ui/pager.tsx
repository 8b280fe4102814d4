import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useUrlState } from "@/lib/client/url-state";
import { decimal } from "@/lib/client/wording";
import type { Page, Some } from "@/lib/contract/common";
import { IconButton } from "./button";

/** Shows nothing while everything fits on the first page. */
export function Pager({ of, param = "page" }: { of: Page<unknown>; param?: string }): ReactNode {
  const url = useUrlState();
  const { page, size, total } = of;
  if (page === 1 && total <= size) return null;
  const last = Math.max(1, Math.ceil(total / size));
  const go = (to: number): void => url.push({ [param]: to === 1 ? undefined : to });
  return (
    <div className="flex items-center gap-1 text-muted tabular-nums">
      <span className="mr-1">
        Page {page} of {last}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 1}
        onClick={() => go(Math.min(page - 1, last))}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={page >= last}
        onClick={() => go(page + 1)}
      />
    </div>
  );
}

/** Admits that a list was cut short. */
export function More({ of }: { of: Some<unknown> }): ReactNode {
  const rest = of.total - of.items.length;
  return rest > 0 && <p className="text-muted">and {decimal(rest)} more</p>;
}
