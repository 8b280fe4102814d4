import type { Change } from "@/lib/contract/changes";
import type { Feed } from "@/lib/contract/common";
import type { Evacuation } from "@/lib/contract/maintenance";
import type { KubeClient } from "@/lib/kube/client";
import { maintenanceOf } from "@/lib/model/maintenance";
import { keyOf } from "@/lib/model/object";
import type { Context } from "@/lib/service/context";
import { getEvacuation } from "@/lib/service/evacuation";
import { EXIT, type Exit } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { follow } from "../follow";
import { loadContext, ONE_PAGE, requireInstalled, withHub } from "../hub";
import { section, table } from "../output/layout";
import { good, type Line, print, printJson, quiet, tell, warning } from "../output/terminal";
import { clusterNamed } from "../stored-objects";
import { carryOut, report } from "./carry-out";

type Run = (flags: ConfirmFlags, names: string[]) => Promise<Exit>;

function command(action: Change["action"], done: string): Run {
  return (flags, names) =>
    withHub(flags, async ({ client }) => {
      const change = await changeOf(client, action, names);
      return report(await carryOut(client, change, flags), flags, done);
    });
}

export const cordon = command("cordon", "cordoned");
export const uncordon = command("uncordon", "uncordoned");
export const failover = command("failover", "failed over");

async function changeOf(
  client: KubeClient,
  action: Change["action"],
  names: string[],
): Promise<Change> {
  await requireInstalled(client);
  const objects = await Promise.all(names.map((name) => clusterNamed(client, name)));
  return { action, files: [], objects, namespace: "default" };
}

interface Drain extends Evacuation {
  cluster: Feed;
}

export function drain(
  { timeout, ...flags }: ConfirmFlags & { timeout: number },
  names: string[],
): Promise<Exit> {
  return withHub(flags, async ({ client }) => {
    const change = await changeOf(client, "drain", names);
    const outcome = await carryOut(client, change, flags);
    const { results } = outcome;
    if (outcome.preview.blockers.length > 0) return report(outcome, flags);
    const drains = await followDrains(await loadContext(client), change.objects, timeout);
    if (flags.output === "json") printJson({ results, drains });
    else print(drains.flatMap(outcomeLines));
    return drains.every(({ done }) => done) ? EXIT.done : EXIT.problems;
  });
}

/** Tells of each step, until all is done or the time is up. */
function followDrains(context: Context, clusters: Feed[], seconds: number): Promise<Drain[]> {
  const said = new Map<string, string>();
  return follow(context.fleet, seconds * 1000, (isOverdue) => {
    const drains = clusters.map((cluster) => drainOf(context, cluster));
    if (drains.every(({ done }) => done) || isOverdue) return drains;
    for (const { cluster, apps } of drains) {
      for (const app of apps.items.filter(({ state }) => state !== "Stays")) {
        const subject = `${keyOf(app)} on ${cluster.name}`;
        if (said.get(subject) !== app.message) tell([[`${subject}: `, quiet(app.message)]]);
        said.set(subject, app.message);
      }
    }
    return undefined;
  });
}

function drainOf(context: Context, cluster: Feed): Drain {
  const stored = context.fleet.state.clusters.get(keyOf(cluster));
  if (stored && maintenanceOf(stored) !== "draining")
    throw new Error(`Someone has ended the drain of ${cluster.name}.`);
  const at = { namespace: cluster.namespace ?? "", name: cluster.name };
  return { cluster, ...getEvacuation(context, { ...at, ...ONE_PAGE, ifDrained: "no" }) };
}

function outcomeLines({ cluster: { name }, done, apps }: Drain): Line[] {
  const rows = table(
    apps.items.map((app) => [
      app.state === "Blocked" ? warning(app.state) : app.state,
      keyOf(app),
      quiet(app.message),
    ]),
  );
  const verdict = done
    ? [good(`${name} is drained.`), ` Afterwards: berth uncordon ${name}`]
    : [warning(`${name} is not drained yet.`), " The drain goes on."];
  return [[], ...section(`On ${name}`, rows), verdict];
}
