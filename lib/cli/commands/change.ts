import type { Change } from "@/lib/contract/changes";
import { isBackup } from "@/lib/model/backup";
import { pickFeed } from "@/lib/model/feed";
import { subscriptions } from "@/lib/model/resources";
import { EXIT, type Exit, UsageError } from "../exit";
import { readFiles } from "../files";
import { requireInstalled, withHub } from "../hub";
import { parseReference, subscriptionNamed } from "../object-names";
import { printJson, tell } from "../output/terminal";
import { resolveReferences } from "../stored-objects";
import { carryOut, type ChangeFlags, finish, report, throughConsole } from "./carry-out";

export async function apply(flags: ChangeFlags): Promise<Exit> {
  const files = await readFiles(flags.filename ?? []);
  if (flags.console) return throughConsole(flags.console, { action: "apply", files }, flags);
  if (files.some(({ text }) => isBackup(text)))
    return (await import("./rebuild")).rebuild(flags, files);
  return withHub(flags, async ({ client, namespace }) => {
    const change: Change = { action: "apply", files, objects: [], namespace };
    return finish(client, await carryOut(client, change, flags), flags);
  });
}

export async function remove(flags: ChangeFlags, names: string[]): Promise<Exit> {
  if (!flags.filename && names.length === 0) {
    throw new UsageError("Name what to delete, as KIND/NAME or with -f.");
  }
  if (flags.console && names.length > 0)
    throw new UsageError("With --console, name what to delete with -f.");
  const files = await readFiles(flags.filename ?? []);
  if (flags.console) return throughConsole(flags.console, { action: "delete", files }, flags);
  return withHub(flags, async ({ client, namespace }) => {
    const references = names.map((name) => parseReference(name, namespace));
    await requireInstalled(client);
    const { objects, unknown } = await resolveReferences(client, references);
    const notes = unknown.map(
      (at) => `No feed ${at.type}/${at.name} is stored for ${at.namespace}.`,
    );
    if (notes.length > 0 && !flags.ignoreNotFound) throw new Error(notes.join("\n"));
    tell(notes.map((note) => [note]));
    if (objects.length + files.length === 0) {
      if (flags.output === "json") printJson({ results: [] });
      return EXIT.done;
    }
    const change: Change = { action: "delete", files, objects, namespace };
    return report(await carryOut(client, change, flags), flags);
  });
}

export async function rebalance(flags: ChangeFlags, names: string[]): Promise<Exit> {
  const outcome = await withHub(flags, ({ client, namespace }) => {
    const objects = names.map((name) =>
      pickFeed({ ...subscriptions, ...subscriptionNamed(name, namespace) }),
    );
    return carryOut(client, { action: "rebalance", files: [], objects, namespace }, flags);
  });
  return report(outcome, flags);
}
