import type { ListQuery } from "@/lib/contract/common";
import { Fleet } from "@/lib/fleet/fleet";
import { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import * as upgrade from "@/lib/kube/upgrade";
import type { Caller, Context } from "@/lib/service/context";
import type { HubFlags } from "./flags/common";
import { newHelm } from "./helm";
import { quiet, tell } from "./output/terminal";
import { openKubeconfig } from "./kubeconfig";

const FOR_TEAMS =
  'This command reads the whole hub, which takes the role berth-viewer for all of it. As a member of a team, use the console, or add --console URL to "berth plan", "apply" or "delete".';

/** It is each command's first read, so here a team learns that it may not. */
export function requireInstalled(client: KubeClient): Promise<void> {
  return upgrade.requireInstalled(client).catch((cause: unknown) => {
    throw isKubeError(cause, 403) ? new Error(`${cause.message}\n${FOR_TEAMS}`, { cause }) : cause;
  });
}

/** The console's lists are paged for the sake of the browser. A command prints all. */
export const ONE_PAGE: ListQuery = { page: 1, size: Number.MAX_SAFE_INTEGER, q: "", order: "asc" };

export interface Hub {
  client: KubeClient;
  /** From `-n`, else from the kubeconfig's context. */
  namespace: string;
}

export async function openHub(flags: HubFlags): Promise<Hub> {
  const connection = await openKubeconfig(flags);
  return { client: new KubeClient(connection), namespace: flags.namespace ?? connection.namespace };
}

export async function withHub<T>(flags: HubFlags, work: (hub: Hub) => Promise<T>): Promise<T> {
  const hub = await openHub(flags);
  try {
    return await work(hub);
  } finally {
    await hub.client.close();
  }
}

export async function callerOf(hub: KubeClient): Promise<Caller> {
  return { name: await hub.whoAmI(), hub };
}

/** Reads the hub once, as it is now. */
export async function loadContext(client: KubeClient): Promise<Context> {
  await requireInstalled(client);
  const fleet = new Fleet(client);
  const [caller] = await Promise.all([callerOf(client), fleet.load()]);
  return { fleet, caller, helm: newHelm((message) => tell([[quiet(message)]])) };
}
