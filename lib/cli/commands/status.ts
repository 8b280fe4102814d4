import type { Named, Page, Paging } from "@/lib/contract/common";
import type { SubscriptionDetail } from "@/lib/contract/subscriptions";
import { parseKey } from "@/lib/model/object";
import { subscriptions } from "@/lib/model/resources";
import { listApprovals } from "@/lib/service/approvals";
import { listClusters } from "@/lib/service/clusters";
import type { Context } from "@/lib/service/context";
import { getSubscription, listSubscriptions } from "@/lib/service/subscriptions";
import { EXIT, type Exit, UsageError } from "../exit";
import type { HubFlags, OutputFlags } from "../flags";
import { loadContext, withHub } from "../hub";
import { hubKindNamed } from "../object-names";
import { fleetLines, type FleetStatus, subscriptionLines } from "../output/status";
import { print, printJson } from "../output/terminal";

/** The console's lists are paged for the sake of the browser. A command prints all. */
const ONE_PAGE: Paging = { page: 1, size: Number.MAX_SAFE_INTEGER };

export function status(flags: HubFlags & OutputFlags, [name]: string[]): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const wanted = name === undefined ? undefined : subscriptionNamed(name, namespace);
    const context = await loadContext(client);
    const result = wanted
      ? await subscriptionStatus(context, wanted)
      : await fleetStatus(context, flags.namespace);
    if (flags.output === "json") printJson(result);
    else print("matrix" in result ? subscriptionLines(result) : fleetLines(result, Date.now()));
    return EXIT.done;
  });
}

function subscriptionNamed(text: string, namespace: string): Named {
  const [first = "", ...rest] = text.split("/");
  const hasKind = rest.length > 0 && hubKindNamed(first.toLowerCase()) === subscriptions;
  const key = hasKind ? rest.join("/") : text;
  if (/^([^/]+\/)?[^/]+$/.test(key)) return { namespace, ...parseKey(key) };
  throw new UsageError(`"${text}" is not NAME, NAMESPACE/NAME or sub/NAME.`);
}

async function subscriptionStatus(context: Context, name: Named): Promise<SubscriptionDetail> {
  const detail = await getSubscription(context, { ...name, ...ONE_PAGE });
  const { columns } = detail.matrix;
  return { ...detail, matrix: { ...detail.matrix, columns: { ...columns, size: columns.total } } };
}

/** Every namespace, unless `-n` names one: a fleet is rarely in the context's namespace alone. */
async function fleetStatus(context: Context, namespace?: string): Promise<FleetStatus> {
  const query = { ...ONE_PAGE, q: "", order: "asc", sort: "health" } as const;
  const items = async <T>(page: Page<T> | Promise<Page<T>>): Promise<T[]> => (await page).items;
  const apps = await items(listSubscriptions(context, query));
  return {
    clusters: await items(listClusters(context, query)),
    subscriptions: apps.filter((app) => app.namespace === (namespace ?? app.namespace)),
    waiting: await items(listApprovals(context, query)),
  };
}
