import { upgradeHub } from "@/lib/kube/upgrade";
import { newToken, prepareConsole, signInAddress, startHub } from "../console";
import { UsageError } from "../exit";
import type { HubFlags } from "../flags";
import { openHub } from "../hub";
import { runUntilStopped, unlessStopped } from "../lifetime";
import { createLog } from "../log";
import { print, strong } from "../output/terminal";
import { type WebhookFlags, webhookSettingsOf } from "../webhook-flags";

export function serve(flags: HubFlags & WebhookFlags & { port?: number }): Promise<never> {
  const token = launchToken();
  const settings = webhookSettingsOf(flags);
  return runUntilStopped(async (life) => {
    const log = createLog(process.stderr);
    const { client: hub } = await openHub(flags);
    life.defer(() => hub.close());
    for (const { action, kind, name } of await unlessStopped(life.signal, upgradeHub(hub)))
      log.info(`${action} ${kind} ${name}.`);

    const site = await prepareConsole(life, flags);
    await site.open(await startHub(life, hub, log, settings), [{ token, hub }], log);
    print([[`Berth is serving ${hub.server} at `, strong(signInAddress(site.url, token))]]);
  });
}

function launchToken(): string {
  const chosen = process.env.BERTH_TOKEN;
  // Credential plugins are started with this environment, and have no business with the token.
  delete process.env.BERTH_TOKEN;
  if (!chosen) return newToken();
  if (/^[\x21-\x7e]{16,}$/.test(chosen)) return chosen;
  throw new UsageError("BERTH_TOKEN must have at least 16 ASCII characters, and no spaces.");
}
