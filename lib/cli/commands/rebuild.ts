import { type Backup, readBackup } from "@/lib/model/backup";
import { groupBy } from "@/lib/model/collections";
import { dig } from "@/lib/model/object";
import { managedClusters } from "@/lib/model/resources";
import type { SourceFile } from "@/lib/model/source";
import { needsRestore, restoreHub } from "@/lib/service/restore";
import { requireConsent, show } from "../confirm";
import { EXIT, type Exit, UsageError } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { withHub } from "../hub";
import { section, table } from "../output/layout";
import { good, type Line, print, printJson, warning } from "../output/terminal";

/** What `berth apply` does with a backup. `berth plan` stops before the first write. */
export function rebuild(flags: ConfirmFlags, files: SourceFile[], writes = true): Promise<Exit> {
  const [file, other] = files;
  if (!file || other) throw new UsageError("A backup must be the only file.");
  const backup = readBackup(file);
  return withHub(flags, async ({ client }) => {
    const isNeeded = await needsRestore(client, backup);
    show(
      flags,
      isNeeded ? planLines(backup, client.server) : [["The hub has all of this backup already."]],
    );
    const restored = isNeeded && writes;
    if (restored) {
      await requireConsent(flags, "Rebuild the hub?");
      await restoreHub(client, backup);
    }
    const rejoin = restored ? pullClustersIn(backup) : [];
    if (flags.output === "json") printJson({ restored, objects: backup.objects.length, rejoin });
    else if (restored) print(outcomeLines(rejoin));
    return EXIT.done;
  });
}

function planLines({ objects, time }: Backup, server: string): Line[] {
  const kinds = [...groupBy(objects, ({ kind }) => kind)];
  return [
    ...section(
      `${server} becomes the hub as it was at ${time}`,
      table(kinds.map(([kind, { length }]) => [kind, `${length}`])),
    ),
    [],
    [warning("Whatever has shipped since then will be taken back. The lost hub must stay off.")],
  ];
}

function pullClustersIn({ objects }: Backup): string[] {
  return objects
    .filter(
      (each) => each.kind === managedClusters.kind && dig(each, "spec", "syncMode") !== "Push",
    )
    .map(({ metadata }) => metadata.name);
}

function outcomeLines(rejoin: string[]): Line[] {
  const advice = `Pull agents need new credentials. Run "berth join NAME --again", with its --mode, for: ${rejoin.join(", ")}`;
  return [[good("The hub is rebuilt.")], ...(rejoin.length > 0 ? [[warning(advice)]] : [])];
}
