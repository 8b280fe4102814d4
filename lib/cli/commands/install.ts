import { installHub } from "@/lib/kube/install";
import { EXIT, type Exit } from "../exit";
import type { HubFlags, OutputFlags } from "../flags/common";
import { withHub } from "../hub";
import { paragraphs, table } from "../output/layout";
import { good, print, printJson } from "../output/terminal";

export function install(flags: HubFlags & OutputFlags): Promise<Exit> {
  return withHub(flags, async ({ client }) => {
    const objects = await installHub(client);
    const written = objects.filter(({ action }) => action !== "Unchanged");
    const outcome = written.length > 0 ? "is ready to be a hub" : "is up to date";
    if (flags.output === "json") printJson({ hub: client.server, objects });
    else {
      const rows = table(written.map(({ action, kind, name }) => [good(action), kind, name]));
      print(paragraphs([rows, [[`${client.server} ${outcome}. Next: berth serve`]]]));
    }
    return EXIT.done;
  });
}
