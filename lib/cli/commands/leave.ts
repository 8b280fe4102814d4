import type { Named } from "@/lib/contract/common";
import type { Departure, Left } from "@/lib/contract/membership";
import { keyOf } from "@/lib/model/object";
import type { Context } from "@/lib/service/context";
import { visibleState } from "@/lib/service/hub-view";
import { departureOf, leaveCluster, previewLeave, stayCluster } from "@/lib/service/leave";
import { named } from "@/lib/service/lookups";
import { onceAgreed, show, willAsk } from "../confirm";
import { EXIT, type Exit } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { follow } from "../follow";
import { loadContext, withHub } from "../hub";
import { clusterAmong } from "../object-names";
import { departureLines, leaveLines, leftLines } from "../output/membership";
import { confirm, print, printJson, render, tell } from "../output/terminal";

interface LeaveFlags extends ConfirmFlags {
  workloads?: "keep" | "remove";
  detach?: boolean;
  cancel?: boolean;
  timeout: number;
}

export function leave(flags: LeaveFlags, [name = ""]: string[]): Promise<Exit> {
  return withHub(flags, async ({ client }) => {
    let context = await loadContext(client);
    const { state } = context.fleet;
    const cluster = clusterAmong(state.clusters.all().map(named), name, "of this hub");
    if (flags.cancel) {
      await stayCluster(context, cluster);
      return report(flags, { cluster }, [[`${cluster.name} stays in the fleet.`]]);
    }

    const input = { ...cluster, workloads: await choose(flags, context, cluster) };
    show(flags, leaveLines(input, previewLeave(context, input), flags));
    context = await onceAgreed(flags, `Take ${cluster.name} out of the fleet?`, context);
    const left = await leaveCluster(context, input);
    const { departure } = left.gone ? {} : await awaitRemoval(context, cluster, flags.timeout);
    const outcome: Left = { ...left, gone: !departure };
    report(flags, { ...outcome, departure }, leftLines(input, outcome));
    return departure ? EXIT.problems : EXIT.done;
  });
}

function report(flags: LeaveFlags, json: object, lines: Parameters<typeof print>[0]): Exit {
  if (flags.output === "json") printJson(json);
  else print(lines);
  return EXIT.done;
}

function departureIn({ fleet }: Context, cluster: Named): Departure | undefined {
  const state = visibleState(fleet);
  const stored = state.clusters.get(keyOf(cluster));
  return stored && departureOf(state, stored);
}

async function choose(
  flags: LeaveFlags,
  context: Context,
  cluster: Named,
): Promise<"keep" | "remove"> {
  if (flags.detach) return "keep";
  // A removal that has begun is given up only in so many words.
  if (departureIn(context, cluster)) {
    if (flags.workloads !== "keep") return "remove";
    throw new Error(
      `The workloads of ${cluster.name} are being removed. Use --detach or --cancel.`,
    );
  }
  if (flags.workloads || !willAsk(flags)) return flags.workloads ?? "keep";
  const question = `Also remove the workloads from ${cluster.name}? Otherwise they keep running.`;
  return (await confirm(question)) ? "remove" : "keep";
}

/** `departure` is what is still waited for when the time is up. */
function awaitRemoval(
  context: Context,
  cluster: Named,
  seconds: number,
): Promise<{ departure?: Departure }> {
  let said = "";
  return follow(context.fleet, seconds * 1000, (isOverdue) => {
    if (!context.fleet.state.clusters.get(keyOf(cluster))) return {};
    const departure = departureIn(context, cluster);
    if (!departure) throw new Error(`Someone has called the removal off. ${cluster.name} stays.`);
    const lines = departureLines(departure);
    if (render(lines, false) !== said) tell(lines);
    said = render(lines, false);
    return isOverdue ? { departure } : undefined;
  });
}
