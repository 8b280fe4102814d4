import { useMutation } from "@tanstack/react-query";
import { ChevronsUpDown, Keyboard, LogOut, User } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { Modal } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/loaded";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { failureOf } from "@/lib/client/call";
import { signOut } from "@/lib/client/login";
import type { Rights } from "@/lib/contract/access";
import type { Session } from "@/lib/contract/session";
import { chooseTheme, currentTheme, type Theme, THEMES, watchTheme } from "./theme";

function inWords({ denied, unbound, teams }: Rights): string {
  if (denied.read) return "You have no rights here.";
  const list = (names: string[]): string => new Intl.ListFormat("en").format(names);
  const edited = teams.filter(({ edits }) => edits).map(({ team }) => team);
  const onlyRead = denied.readFleet
    ? teams.filter(({ edits }) => !edits).map(({ team }) => team)
    : ["the whole hub"];
  const rights = [
    onlyRead.length > 0 && `read ${list(onlyRead)}`,
    unbound ? "write without a Grant" : edited.length > 0 && `edit ${list(edited)}`,
    !denied.approve && "approve",
  ];
  return `You may ${list(rights.filter((right) => right !== false))}.`;
}

export function UserMenu(props: { session?: Session; onHelp: () => void }): ReactNode {
  const { session, onHelp } = props;
  const theme = useSyncExternalStore<Theme>(watchTheme, currentTheme, () => "system");
  const leaving = useMutation({ mutationFn: signOut });
  const trigger = (
    <button type="button" className="flex h-8 items-center gap-2 rounded-md px-2 hover:bg-hover">
      <User className="size-4 shrink-0 text-muted" />
      <span className="sr-only">Account: </span>
      <span className="truncate font-strong max-sm:sr-only">{session?.user}</span>
      <ChevronsUpDown className="ml-auto size-3.5 shrink-0 text-muted max-lg:hidden" />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        <p className="max-w-72 px-2 pt-1.5 font-strong wrap-anywhere">{session?.user}</p>
        <p className="px-2 py-1.5 text-xs text-muted">
          Hub <code className="ml-1">{session?.hub ?? "unknown"}</code>
        </p>
        {session && (
          <p className="max-w-72 px-2 pb-1.5 text-xs text-muted">{inWords(session.rights)}</p>
        )}
        <MenuSeparator />
        <MenuChoice label="Theme" value={theme} options={THEMES} onChange={chooseTheme} />
        <MenuSeparator />
        <MenuItem icon={Keyboard} onSelect={onHelp}>
          Keyboard shortcuts
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={() => leaving.mutate()}>
          Sign out
        </MenuItem>
      </Menu>
      {leaving.error && (
        <Modal title="Sign out" onClose={leaving.reset}>
          <Failure
            title="You are still signed in"
            failure={failureOf(leaving.error)}
            retry={() => leaving.mutate()}
          />
        </Modal>
      )}
    </>
  );
}
