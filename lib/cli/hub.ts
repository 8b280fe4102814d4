import { Fleet } from "@/lib/fleet/fleet";
import { KubeClient } from "@/lib/kube/client";
import { kubeconfigConnection } from "@/lib/kube/connection";
import { isHubInstalled } from "@/lib/kube/install";
import { messageOf } from "@/lib/model/errors";
import type { Caller, Context } from "@/lib/service/context";
import type { HubFlags } from "./flags";

export interface Hub {
  client: KubeClient;
  /** From `-n`, else from the kubeconfig's context. */
  namespace: string;
}

export async function openHub(flags: HubFlags): Promise<Hub> {
  const connection = await kubeconfigConnection(flags).catch((cause: unknown) => {
    // The parser's message goes on to show the lines around a mistake, credentials included.
    const reason = messageOf(cause).split("\n")[0];
    throw new Error(`Cannot use the kubeconfig: ${reason}`, { cause });
  });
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

export async function requireInstalled(client: KubeClient): Promise<void> {
  if (await isHubInstalled(client)) return;
  throw new Error(
    `${client.server} is not a Berth hub. Pick one with --context, or run "berth install".`,
  );
}

export async function callerOf(hub: KubeClient): Promise<Caller> {
  return { name: await hub.whoAmI(), hub };
}

/** Reads the hub once, as it is now. */
export async function loadContext(client: KubeClient): Promise<Context> {
  await requireInstalled(client);
  const fleet = new Fleet(client);
  const [caller] = await Promise.all([callerOf(client), fleet.load()]);
  return { fleet, caller };
}
