import clsx from "clsx";
import { Menu } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useId, useState } from "react";
import { Link } from "@/components/ui/link";
import { urls } from "@/lib/client/urls";
import { usePages } from "./use-pages";

export const NAVIGATION =
  "relative flex gap-0.5 overflow-auto max-lg:order-last max-lg:w-full max-lg:pb-2 lg:mt-3 lg:flex-1 lg:flex-col";

export function navigationStyle(isCurrent: boolean): string {
  return clsx(
    "flex h-8 shrink-0 items-center gap-2 rounded-md px-2 font-strong -outline-offset-2",
    isCurrent ? "bg-accent-soft text-accent" : "text-muted hover:bg-hover hover:text-ink",
  );
}

/** On a narrow screen it folds behind a button, since a row has no room for the pages' names. */
export function Navigation({ waiting }: { waiting?: number }): ReactNode {
  const pages = usePages();
  const section = `/${usePathname().split("/")[1]}`;
  const [isOpen, setOpen] = useState(false);
  const id = useId();
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        aria-controls={id}
        onClick={() => setOpen(!isOpen)}
        className="flex h-8 shrink-0 items-center gap-1.5 rounded-md border bg-canvas px-2 aria-expanded:border-accent lg:hidden"
      >
        <Menu className="size-4" />
        <span className="max-sm:sr-only">Pages</span> <Waiting count={waiting} />
      </button>
      <nav
        id={id}
        aria-label="Main"
        className={clsx(
          NAVIGATION,
          "grid-cols-2 max-lg:*:h-10 sm:grid-cols-4",
          isOpen ? "max-lg:grid" : "max-lg:hidden",
        )}
      >
        {pages.map(({ label, href, icon: Icon }) => (
          <Link
            key={href}
            href={href}
            aria-current={href === section ? "page" : undefined}
            onClick={() => setOpen(false)}
            className={navigationStyle(href === section)}
          >
            <Icon className="size-4" />
            <span>{label}</span>
            {href === urls.approvals && <Waiting count={waiting} />}
          </Link>
        ))}
      </nav>
    </>
  );
}

function Waiting({ count }: { count?: number }): ReactNode {
  if (!count) return null;
  return (
    <span className="ml-auto min-w-5 rounded-full bg-warn-soft px-1.5 text-center text-xs leading-4.5 text-warn tabular-nums ring ring-warn/30">
      {count}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
