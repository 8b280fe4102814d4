import type { Named, Page } from "@/lib/contract/common";
import type { SubscriptionDetail } from "@/lib/contract/subscriptions";
import { listApprovals } from "@/lib/service/approvals";
import { listClusters } from "@/lib/service/clusters";
import type { Context } from "@/lib/service/context";
import { getRollout, listRollouts } from "@/lib/service/rollouts";
import { getSubscription, listSubscriptions } from "@/lib/service/subscriptions";
import { getWork, listWorks } from "@/lib/service/works";
import { EXIT, type Exit } from "../exit";
import type { HubFlags, OutputFlags } from "../flags/common";
import { loadContext, ONE_PAGE, withHub } from "../hub";
import { policyNamed, subscriptionNamed, workNamed } from "../object-names";
import { rolloutLines } from "../output/rollouts";
import { fleetLines, type FleetStatus, subscriptionLines } from "../output/status";
import { print, printJson } from "../output/terminal";
import { workLines } from "../output/works";

export function status(flags: HubFlags & OutputFlags, [name]: string[]): Promise<Exit> {
  return withHub(flags, async ({ client, namespace }) => {
    const work = name === undefined ? undefined : workNamed(name, namespace);
    if (work) return workStatus(await loadContext(client), work, flags);
    const policy = name === undefined ? undefined : policyNamed(name, namespace);
    if (policy) return rolloutStatus(await loadContext(client), policy, flags);
    const wanted = name === undefined ? undefined : subscriptionNamed(name, namespace);
    const context = await loadContext(client);
    const result = wanted
      ? await subscriptionStatus(context, wanted)
      : await fleetStatus(context, flags.namespace);
    if (flags.output === "json") printJson(result);
    else
      print(
        "matrix" in result ? subscriptionLines(result, Date.now()) : fleetLines(result, Date.now()),
      );
    return EXIT.done;
  });
}

function workStatus(context: Context, name: Named, flags: OutputFlags): Exit {
  const detail = getWork(context, { ...name, ...ONE_PAGE });
  const objects = { ...detail.objects, size: detail.objects.total };
  if (flags.output === "json") printJson({ ...detail, objects });
  else print(workLines(detail, Date.now()));
  return EXIT.done;
}

function rolloutStatus(context: Context, name: Named, flags: OutputFlags): Exit {
  const detail = getRollout(context, { ...name, ...ONE_PAGE });
  const clusters = { ...detail.clusters, size: detail.clusters.total };
  if (flags.output === "json") printJson({ ...detail, clusters });
  else print(rolloutLines(detail, Date.now()));
  return EXIT.done;
}

async function subscriptionStatus(context: Context, name: Named): Promise<SubscriptionDetail> {
  const detail = await getSubscription(context, { ...name, ...ONE_PAGE });
  const { columns } = detail.matrix;
  return { ...detail, matrix: { ...detail.matrix, columns: { ...columns, size: columns.total } } };
}

/** Every namespace, unless `-n` names one: a fleet is rarely in the context's namespace alone. */
async function fleetStatus(context: Context, namespace?: string): Promise<FleetStatus> {
  const query = { ...ONE_PAGE, sort: "health" } as const;
  const items = async <T>(page: Page<T> | Promise<Page<T>>): Promise<T[]> => (await page).items;
  const apps = await items(listSubscriptions(context, query));
  return {
    clusters: await items(listClusters(context, query)),
    subscriptions: apps.filter((app) => app.namespace === (namespace ?? app.namespace)),
    works: await items(listWorks(context, { ...query, namespace })),
    rollouts: listRollouts(context, { ...query, sort: "phase" }).items.filter(
      (each) => each.namespace === (namespace ?? each.namespace),
    ),
    waiting: await items(listApprovals(context, { ...query, sort: "written" })),
  };
}
