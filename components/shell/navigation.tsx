import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { urls } from "@/lib/client/urls";
import { usePages } from "./use-pages";

export const NAVIGATION =
  "relative flex gap-0.5 overflow-auto max-lg:order-last max-lg:w-full max-lg:pb-2 lg:mt-3 lg:flex-1 lg:flex-col";

export function navigationStyle(isCurrent: boolean): string {
  return clsx(
    "flex h-8 shrink-0 items-center gap-2 rounded-md px-1.5 sm:px-2 font-strong -outline-offset-2",
    isCurrent ? "bg-accent-soft text-accent" : "text-muted hover:bg-hover hover:text-ink",
  );
}

export function Navigation({ waiting }: { waiting?: number }): ReactNode {
  const pages = usePages();
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <nav aria-label="Main" className={NAVIGATION}>
      {pages.map(({ label, href, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          aria-current={href === section ? "page" : undefined}
          className={navigationStyle(href === section)}
        >
          <Icon className="size-4" />
          <span className={clsx(href !== section && "max-md:sr-only")}>{label}</span>
          {href === urls.approvals && Boolean(waiting) && (
            <span className="ml-auto min-w-5 rounded-full bg-warn-soft px-1.5 text-center text-xs leading-4.5 text-warn tabular-nums ring ring-warn/30">
              {waiting}
              <span className="sr-only"> waiting</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
