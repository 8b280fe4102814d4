import { isForeignHub } from "@/lib/kube/foreign";
import { upgradeHub } from "@/lib/kube/upgrade";
import { GUEST } from "@/lib/model/foreign";
import {
  doorForTeam,
  doorForTokens,
  newToken,
  prepareConsole,
  signInAddress,
} from "../process/console";
import { UsageError } from "../exit";
import { DEFAULT_PORT, type HubFlags } from "../flags/common";
import { openHub } from "../hub";
import { runUntilStopped, unlessStopped } from "../process/lifetime";
import { createLog } from "../process/log";
import type { MetricsFlags, ReplicaFlags } from "../flags/operation";
import { print, strong } from "../output/terminal";
import { serveProbes } from "../process/probes";
import { asGuest, startHub } from "../process/running-hub";
import { type TeamFlags, teamSettingsOf } from "../flags/team";
import { type FailoverFlags, failoverSettingsOf } from "../flags/failover";
import { type WebhookFlags, webhookSettingsOf } from "../flags/webhook";

interface ServeFlags
  extends HubFlags, TeamFlags, WebhookFlags, FailoverFlags, MetricsFlags, ReplicaFlags {
  port?: number;
}

export function serve(flags: ServeFlags): Promise<never> {
  const { team, listening } = teamSettingsOf(flags);
  const token = launchToken();
  const settings = { ...webhookSettingsOf(flags), ...failoverSettingsOf(flags) };
  return runUntilStopped(async (life) => {
    const log = createLog(process.stderr);
    const probes = await serveProbes(life, flags, log);
    const { client: hub } = await openHub(flags);
    life.defer(() => hub.close());
    const isGuest = await unlessStopped(life.signal, isForeignHub(hub));
    if (isGuest && team) throw new Error(`${GUEST} Team mode would keep its sessions there.`);
    if (isGuest) log.info(GUEST);
    else
      for (const { action, kind, name } of await unlessStopped(life.signal, upgradeHub(hub)))
        log.info(`${action} ${kind} ${name}.`);

    // Whatever leads to a public address has been set up for one port, so the default does not give way.
    const port = flags.port ?? (team?.publicUrl && DEFAULT_PORT);
    const site = await prepareConsole(life, { port }, listening);
    const running = isGuest
      ? asGuest(life, hub, log)
      : await startHub(life, hub, log, flags, settings);
    const publicUrl = team?.publicUrl ?? new URL(site.url);
    const door = team
      ? doorForTeam(running, { ...team, publicUrl }, life.signal)
      : doorForTokens(running, [{ token, hub }]);
    await site.open(await door, log);
    probes?.ready(running.fleet, site.port);
    const address = team ? publicUrl.href : signInAddress(site.url, token);
    print([[`Berth is serving ${hub.server} at `, strong(address)]]);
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
