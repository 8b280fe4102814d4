import { Readable } from "node:stream";
import { backupText } from "@/lib/model/backup";
import { counted } from "@/lib/model/wording";
import { writePrivateFile } from "@/lib/sandbox/private-file";
import { exportHub } from "@/lib/service/backup";
import { exportWritten } from "@/lib/service/export";
import { EXIT, type Exit } from "../exit";
import type { HubFlags } from "../flags/common";
import { loadContext, requireInstalled, withHub } from "../hub";
import { tell, warning } from "../output/terminal";

export function exportCommand(flags: HubFlags & { written?: boolean; to?: string }): Promise<Exit> {
  return withHub(flags, async ({ client }) => {
    if (flags.written) {
      await save([exportWritten(await loadContext(client)).join("---\n")], flags.to);
      return EXIT.done;
    }
    await requireInstalled(client);
    const backup = await exportHub(client);
    await save(backupText(backup), flags.to);
    const secrets = warning("They include Secrets, and the keys to every Push member.");
    tell([[`Exported ${counted(backup.objects.length, "object")}. `, secrets]]);
    return EXIT.done;
  });
}

async function save(text: Iterable<string>, file: string | undefined): Promise<void> {
  if (file) await writePrivateFile(file, text);
  else Readable.from(text).pipe(process.stdout);
}
