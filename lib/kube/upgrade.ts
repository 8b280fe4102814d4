import { INSTALL_LEVEL, installLevelOf, OUTDATED_HUB } from "@/lib/model/installation";
import { HUB_NAME, hubs } from "@/lib/model/resources";
import type { KubeClient } from "./client";
import { isKubeError } from "./errors";
import { type Installed, installHub } from "./install";

async function levelOn(client: KubeClient): Promise<number> {
  const hub = await client.get(hubs, { name: HUB_NAME });
  if (hub) return installLevelOf(hub);
  throw new Error(
    `${client.server} is not a Berth hub. Pick one with --context, or run "berth install".`,
  );
}

export async function requireInstalled(client: KubeClient): Promise<void> {
  if ((await levelOn(client)) < INSTALL_LEVEL) throw new Error(OUTDATED_HUB);
}

/** Brings what an install wrote up to date. A hub that is current needs no right to do so. */
export async function upgradeHub(client: KubeClient): Promise<Installed[]> {
  const level = await levelOn(client);
  try {
    return (await installHub(client)).filter(({ action }) => action !== "Unchanged");
  } catch (cause) {
    if (!isKubeError(cause, 403)) throw cause;
    if (level === INSTALL_LEVEL) return [];
    throw new Error(`${OUTDATED_HUB}\nThis user may not: ${cause.message}`, { cause });
  }
}
