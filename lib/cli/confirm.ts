import type { Context } from "@/lib/service/context";
import type { ConfirmFlags } from "./flags/common";
import { loadContext } from "./hub";
import { canAsk, confirm, type Line, print, tell } from "./output/terminal";

export function willAsk(flags: ConfirmFlags): boolean {
  return !flags.yes && canAsk();
}

/** Shows what is about to happen. Standard output may be taken, by JSON or by a file. */
export function show(flags: ConfirmFlags, lines: Line[]): void {
  const isText = flags.output !== "json";
  if (isText) print([...lines, []]);
  if (willAsk(flags) && !(isText && process.stdout.isTTY)) tell([...lines, []]);
}

/** On a terminal, throws unless the user agrees. */
export async function requireConsent(flags: ConfirmFlags, question: string): Promise<void> {
  if (willAsk(flags) && !(await confirm(question)))
    throw new Error("Cancelled. Nothing was changed.");
}

/** Like `requireConsent`. A person may take minutes to answer, so the hub is then read again. */
export async function onceAgreed(
  flags: ConfirmFlags,
  question: string,
  context: Context,
): Promise<Context> {
  await requireConsent(flags, question);
  return willAsk(flags) ? loadContext(context.fleet.hub) : context;
}
