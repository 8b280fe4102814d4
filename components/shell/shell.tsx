"use client";

import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import Image from "next/image";
import { redirect, usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { KindNavigation } from "@/components/foreign/kind-navigation";
import { Palette } from "@/components/palette/palette";
import { Kbd, useModifierKey } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { useIsStale } from "@/lib/client/freshness";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import { ConnectionState, SimulationNote, StaleBanners } from "./freshness";
import { useKeptDrafts } from "./kept-drafts";
import { Navigation } from "./navigation";
import { ShortcutHelp, useShortcuts } from "./shortcuts";
import { UserMenu } from "./user-menu";

/** A sidebar on a wide screen; on a narrow one, the same parts as a bar across the top. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { data: session } = useQuery(queries.session);
  const stale = useIsStale();
  const pathname = usePathname();
  const [overlay, setOverlay] = useState<"palette" | "help">();
  const close = (): void => setOverlay(undefined);
  useShortcuts(setOverlay);
  useKeptDrafts();
  if (session?.guest && pathname !== urls.foreign()) redirect(urls.foreign());

  return (
    <div className="flex h-dvh min-h-128 flex-col lg:flex-row">
      <a href="#content" className="fixed -top-20 left-2 floating px-3 py-2 focus:top-2">
        Skip to content
      </a>
      <aside
        aria-label="Berth"
        className="flex shrink-0 flex-wrap items-center gap-x-2 bg-subtle px-3 max-lg:border-b lg:w-52 lg:flex-col lg:flex-nowrap lg:items-stretch lg:border-r lg:pb-3"
      >
        <Link
          href={session?.guest ? urls.foreign() : urls.overview}
          className="flex h-12 items-center gap-2 px-1 lg:h-14"
        >
          <Image src="/logo.svg" alt="" width={24} height={24} unoptimized />
          <span className="text-base font-strong tracking-tight">Berth</span>
        </Link>
        {session?.guest ? (
          <KindNavigation />
        ) : (
          <>
            <SearchButton onClick={() => setOverlay("palette")} />
            <Navigation waiting={session?.waiting} />
          </>
        )}
        {session?.simulated && <SimulationNote agents={session.simulatedAgents} />}
        <ConnectionState />
        <UserMenu session={session} onHelp={() => setOverlay("help")} />
      </aside>
      <main
        id="content"
        tabIndex={-1}
        data-stale={stale}
        className="flex min-h-0 min-w-0 flex-1 flex-col outline-none"
      >
        <StaleBanners stale={session?.stale ?? []} />
        {children}
      </main>
      {overlay === "palette" && !session?.guest && (
        <Palette onClose={close} onHelp={() => setOverlay("help")} />
      )}
      {overlay === "help" && <ShortcutHelp onClose={close} />}
    </div>
  );
}

function SearchButton({ onClick }: { onClick: () => void }): ReactNode {
  const modifier = useModifierKey();
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex h-8 shrink-0 items-center gap-2 rounded-md border bg-canvas px-2 text-muted hover:border-edge max-lg:ml-auto"
    >
      <Search className="size-4" />
      <span className="max-lg:sr-only">Jump to</span>
      <Kbd className="ml-auto max-lg:hidden">{modifier} K</Kbd>
    </button>
  );
}
