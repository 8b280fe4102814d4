import type { Paging } from "@/lib/contract/common";
import { Fleet } from "@/lib/fleet/fleet";
import { KubeClient } from "@/lib/kube/client";
import { kubeconfigConnection } from "@/lib/kube/connection";
import { isHubInstalled } from "@/lib/kube/install";
import { messageOf } from "@/lib/model/errors";
import { dig } from "@/lib/model/object";
import type { Caller, Context } from "@/lib/service/context";
import type { HubFlags } from "./flags";
import { newHelm } from "./helm";
import { quiet, tell } from "./output/terminal";

/** The console's lists are paged for the sake of the browser. A command prints all. */
export const ONE_PAGE: Paging = { page: 1, size: Number.MAX_SAFE_INTEGER };

export interface Hub {
  client: KubeClient;
  /** From `-n`, else from the kubeconfig's context. */
  namespace: string;
}

export async function openHub(flags: HubFlags): Promise<Hub> {
  const connection = await kubeconfigConnection(flags).catch((cause: unknown) => {
    throw new Error(`Cannot use the kubeconfig: ${kubeconfigMistake(cause)}`, { cause });
  });
  return { client: new KubeClient(connection), namespace: flags.namespace ?? connection.namespace };
}

/** The parser's own message shows the lines around a mistake, credentials included. */
function kubeconfigMistake(error: unknown): string {
  const line = dig(error, "mark", "line");
  if (typeof line === "number") return `Line ${line + 1} is not valid YAML.`;
  if (dig(error, "name") === "YAMLException") return "It is not one valid YAML document.";
  return error instanceof TypeError ? "It is empty, or not a kubeconfig." : messageOf(error);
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
  return { fleet, caller, helm: newHelm((message) => tell([[quiet(message)]])) };
}
