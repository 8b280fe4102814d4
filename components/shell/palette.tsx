import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Command } from "cmdk";
import { type LucideIcon, Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Status } from "@/components/status/status";
import { CENTERED, Overlay } from "@/components/ui/dialog";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import type { Health } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { PAGES } from "./pages";
import { usePages } from "./use-pages";

interface Target {
  label: string;
  href: string;
  icon: LucideIcon;
  kind?: string;
  health?: Health;
}

interface Found {
  targets: Target[];
  /** Why the targets may be incomplete. */
  gap?: string;
}

/** Pages by their names, and objects as the server finds them. */
function useTargets(q: string): Found {
  const input = { q, size: 6 };
  const pages = usePages();
  const subscriptions = useQuery(queries.subscriptions(input));
  const clusters = useQuery(queries.clusters(input));
  const feeds = useQuery(queries.feeds(input));
  const overrides = useQuery(queries.overrides(input));
  const works = useQuery(queries.works(input));
  const reads = [subscriptions, works, clusters, feeds, overrides];

  // Objects appear all at once, or Enter could open a row of the last search, or the fastest one.
  const searching = reads.some((read) => read.isPending || read.isPlaceholderData);
  const rows = <Row,>(read: { data?: { items: Row[] } }): Row[] =>
    searching ? [] : (read.data?.items ?? []);

  const targets: Target[] = [
    ...pages.filter(({ label }) => label.toLowerCase().includes(q.toLowerCase())),
    ...rows(subscriptions).map((row) => ({
      icon: PAGES.subscriptions.icon,
      kind: "Subscription",
      health: row.health,
      label: keyOf(row),
      href: urls.subscription(row),
    })),
    ...rows(clusters).map((row) => ({
      icon: PAGES.clusters.icon,
      kind: "Cluster",
      health: row.health,
      label: row.name,
      href: urls.cluster(row),
    })),
    ...rows(works).map((row) => ({
      icon: PAGES.works.icon,
      kind: "ManifestWork",
      health: row.health,
      label: keyOf(row),
      href: urls.work(row),
    })),
    ...rows(feeds).map(({ feed }) => ({
      icon: PAGES.feeds.icon,
      kind: feed.kind,
      label: keyOf(feed),
      href: urls.feed(feed),
    })),
    ...rows(overrides).map(({ override }) => ({
      icon: PAGES.overrides.icon,
      kind: override.kind,
      label: keyOf(override),
      href: urls.override(override),
    })),
  ];
  if (reads.some((read) => read.isError)) return { targets, gap: "Some objects cannot be read." };
  return { targets, gap: searching ? "Searching…" : undefined };
}

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<string>();
  const { targets, gap } = useTargets(text.trim());
  const selected = targets.find(({ href }) => href === chosen) ?? targets[0];

  function go(href: string): void {
    onClose();
    router.push(href);
  }

  return (
    <Overlay onClose={onClose} className={clsx(CENTERED, "max-w-xl")}>
      <Dialog.Title className="sr-only">Jump to</Dialog.Title>
      <Command
        label="Jump to"
        shouldFilter={false}
        vimBindings={false}
        value={selected?.href ?? ""}
        onValueChange={setChosen}
        loop
      >
        <div className="flex items-center gap-2 border-b px-3">
          <Search className="size-4 text-muted" />
          <Command.Input
            value={text}
            onValueChange={setText}
            maxLength={500}
            placeholder="Find a page, Subscription, cluster, work, feed or override"
            className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
          />
        </div>
        <Command.List className="max-h-[min(24rem,55vh)] scroll-py-1 overflow-y-auto p-1">
          {targets.map((target) => (
            <Row key={target.href} target={target} onSelect={() => go(target.href)} />
          ))}
        </Command.List>
        <p role="status" className="border-t px-3 py-2 text-xs text-muted">
          {gap ?? (targets.length === 0 ? "No matches." : "↑ ↓ to choose, Enter to open")}
        </p>
      </Command>
    </Overlay>
  );
}

function Row({ target, onSelect }: { target: Target; onSelect: () => void }): ReactNode {
  const { label, href, icon: Icon, kind, health } = target;
  return (
    <Command.Item
      value={href}
      onSelect={onSelect}
      className="flex h-9 cursor-pointer items-center gap-2 rounded-md px-2 data-[selected=true]:bg-hover"
    >
      <Icon className="size-4 shrink-0 text-muted" />
      <span className="truncate">{label}</span>
      <span className="mr-auto text-xs text-muted">{kind}</span>
      {health && <Status state={health} />}
    </Command.Item>
  );
}
