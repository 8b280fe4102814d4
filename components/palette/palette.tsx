import { useMutation, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { flushSync } from "react-dom";
import { usePages } from "@/components/shell/use-pages";
import { Status } from "@/components/status/status";
import { CENTERED, Overlay } from "@/components/ui/dialog";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { parseFilter } from "@/lib/model/filter";
import { actions, otherViews } from "./commands";
import { objectGroup, splitVerb, verbGroup } from "./objects";
import { pageActions } from "./page-actions";
import { narrowed, type Target, type TargetGroup } from "./target";

interface PaletteProps {
  onClose: () => void;
  onHelp: () => void;
}

interface Found {
  groups: TargetGroup[];
  isSearching: boolean;
  /** Why objects are missing. */
  gap?: string;
}

/** Actions and pages by their names, and objects as the server finds them. */
function useFound(text: string, onHelp: () => void): Found {
  const rights = useQuery(queries.session).data?.rights;
  const [onPage] = useState(pageActions);
  const { verb, q } = splitVerb(text);
  const { mistake } = parseFilter(q);
  const { data, error, isLoading } = useQuery({ ...queries.search(q), enabled: !mistake });

  const own = [
    { heading: "On this page", targets: onPage },
    { heading: "Go to", targets: [...usePages(), ...otherViews(rights)] },
    { heading: "Actions", targets: actions(rights, onHelp) },
  ].map((group) => narrowed(group, text));
  const found = data?.groups ?? [];
  const objects = found.map((each) =>
    verb ? verbGroup(verb, each, rights) : objectGroup(each, q),
  );
  // An object that is named in full comes before a page that merely starts alike.
  const groups = found[0]?.hits.items[0]?.exact ? [...objects, ...own] : [...own, ...objects];
  return {
    groups: groups.filter(({ targets }) => targets.length > 0),
    isSearching: isLoading,
    gap: mistake ?? (error ? `Objects cannot be searched. ${failureOf(error).message}` : undefined),
  };
}

const idOf = ({ label, href, detail }: Target): string => JSON.stringify([label, href, detail]);

export function Palette({ onClose, onHelp }: PaletteProps): ReactNode {
  const router = useRouter();
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<string>();
  const [isEnterHeld, holdEnter] = useState(false);
  const task = useMutation({ mutationFn: ({ task }: NonNullable<Target["outcome"]>) => task() });
  const { groups, isSearching, gap } = useFound(text.trim(), onHelp);
  const targets = groups.flatMap((group) => group.targets);
  const selected = targets.find((target) => idOf(target) === chosen) ?? targets[0];

  function take({ href, run, outcome }: Target): void {
    if (outcome) return task.mutate(outcome);
    flushSync(onClose);
    if (href) router.push(href);
    // The focus returns to the page in a timer, and must have done so before something else takes it.
    if (run) setTimeout(run);
  }

  // Somebody who types a name and Enter at once means what the search is about to find.
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !isSearching || selected) return;
    event.preventDefault();
    holdEnter(true);
  }
  const takeFirst = useEffectEvent(() => targets[0] && take(targets[0]));
  useEffect(() => {
    if (!isEnterHeld || isSearching) return undefined;
    const timer = setTimeout(() => takeFirst());
    return () => clearTimeout(timer);
  }, [isEnterHeld, isSearching]);

  function type(value: string): void {
    setText(value);
    setChosen(undefined);
    holdEnter(false);
    task.reset();
  }

  const outcome = task.isError ? "The browser refused." : task.isSuccess && task.variables.done;
  const hint = targets.length === 0 ? "No matches." : "↑ ↓ to choose, Enter to open";
  return (
    <Overlay onClose={onClose} className={clsx(CENTERED, "max-w-xl")}>
      <Dialog.Title className="sr-only">Jump to</Dialog.Title>
      <Command
        label="Jump to"
        shouldFilter={false}
        vimBindings={false}
        value={selected ? idOf(selected) : ""}
        onValueChange={setChosen}
        onKeyDown={onKeyDown}
        loop
      >
        <div className="flex items-center gap-2 border-b px-3">
          <Search className="size-4 text-muted" />
          <Command.Input
            value={text}
            onValueChange={type}
            maxLength={500}
            placeholder="Find an object or an action, or try env=prod or drain eu-1"
            className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
          />
        </div>
        <Command.List className="max-h-[min(28rem,55vh)] scroll-py-8 overflow-y-auto p-1">
          {groups.map(({ heading, targets }) => (
            <Command.Group
              key={heading}
              heading={<span className="block px-2 pt-2 pb-1 text-xs text-muted">{heading}</span>}
              value={heading}
            >
              {targets.map((target) => (
                <Row key={idOf(target)} target={target} onSelect={() => take(target)} />
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <p role="status" className="border-t px-3 py-2 text-xs text-muted">
          {outcome || (gap ?? (isSearching ? "Searching…" : hint))}
        </p>
      </Command>
    </Overlay>
  );
}

function Row({ target, onSelect }: { target: Target; onSelect: () => void }): ReactNode {
  const { label, icon: Icon, detail, health } = target;
  return (
    <Command.Item
      value={idOf(target)}
      onSelect={onSelect}
      className="flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 data-[selected=true]:bg-hover"
    >
      <Icon className="size-4 shrink-0 text-muted" />
      <span className="truncate">{label}</span>
      <span className="mr-auto truncate text-xs text-muted">{detail}</span>
      {health && <Status state={health} />}
    </Command.Item>
  );
}
