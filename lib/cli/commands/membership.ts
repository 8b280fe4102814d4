import { chmod, readFile, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Named } from "@/lib/contract/common";
import { type Departure, type Joining, joining, type Left } from "@/lib/contract/membership";
import { AGENT_HEADING } from "@/lib/kube/plain-kubeconfig";
import { keyOf } from "@/lib/model/object";
import type { Context } from "@/lib/service/context";
import { visibleState } from "@/lib/service/hub-view";
import { joinCluster, previewJoin } from "@/lib/service/join";
import { departureOf, leaveCluster, previewLeave, stayCluster } from "@/lib/service/leave";
import { named } from "@/lib/service/standings";
import { requireConsent, show, willAsk } from "../confirm";
import { EXIT, type Exit, UsageError } from "../exit";
import type { ConfirmFlags, MemberFlags } from "../flags";
import { loadContext, withHub } from "../hub";
import { openKubeconfig } from "../kubeconfig";
import { clusterAmong } from "../object-names";
import {
  departureLines,
  joinedLines,
  joinLines,
  leaveLines,
  leftLines,
} from "../output/membership";
import { confirm, print, printJson, render, tell } from "../output/terminal";

interface JoinFlags extends ConfirmFlags, MemberFlags, Pick<Joining, "memberServer" | "hubServer"> {
  mode: Joining["mode"];
  label?: string[];
  again?: boolean;
  agentKubeconfig?: string;
}

export async function join(flags: JoinFlags, [name = ""]: string[]): Promise<Exit> {
  const { mode, memberServer, hubServer, again, memberKubeconfig, memberContext } = flags;
  const labels = Object.fromEntries((flags.label ?? []).map(readLabel));
  const input = joining.parse({ name, mode, labels, memberServer, hubServer, again });
  const isNamed = Boolean(memberKubeconfig || memberContext);
  if (!isNamed && mode !== "Pull")
    throw new UsageError("Name the member with --member-kubeconfig or --member-context.");
  const file = mode === "Push" ? undefined : (flags.agentKubeconfig ?? `${name}-agent.kubeconfig`);
  if (file) await refuseOverwrite(file);
  const choice = { kubeconfig: memberKubeconfig ?? flags.kubeconfig, context: memberContext };
  const member = isNamed ? await openKubeconfig(choice) : undefined;

  return withHub(flags, async ({ client }) => {
    const context = await loadContext(client);
    show(flags, joinLines(await previewJoin(context, input, member), flags));
    await requireConsent(flags, `Join ${name}?`);
    const { agentKubeconfig, ...result } = await joinCluster(context, input, member);
    if (file && agentKubeconfig) await writeCredential(file, agentKubeconfig);
    if (flags.output === "json") printJson({ ...result, agentKubeconfigFile: file });
    else print(joinedLines(result, file));
    return EXIT.done;
  });
}

function readLabel(text: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!key || value === undefined) throw new UsageError(`--label takes KEY=VALUE, not ${text}.`);
  return [key, value];
}

async function refuseOverwrite(file: string): Promise<void> {
  const text = await readFile(file, "utf8").catch(() => "");
  if (text && !text.startsWith(AGENT_HEADING))
    throw new UsageError(
      `${file} would be overwritten, and is not an agent's credential. Name another with --agent-kubeconfig.`,
    );
}

/** A file that exists keeps its mode, so that is set before the token goes in. */
async function writeCredential(file: string, text: string): Promise<void> {
  await writeFile(file, "", { mode: 0o600 });
  await chmod(file, 0o600);
  await writeFile(file, text);
}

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
    if (willAsk(flags)) {
      await requireConsent(flags, `Take ${cluster.name} out of the fleet?`);
      context = await loadContext(client);
    }
    const left = await leaveCluster(context, input);
    const departure = left.gone ? undefined : await awaitRemoval(context, cluster, flags.timeout);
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

const LOOK_MS = 250;

/** Resolves to what is still waited for when the time is up. */
async function awaitRemoval(
  context: Context,
  cluster: Named,
  seconds: number,
): Promise<Departure | undefined> {
  const { fleet } = context;
  const deadline = Date.now() + seconds * 1000;
  const watching = new AbortController();
  await fleet.start(watching.signal);
  try {
    for (let said = ""; fleet.state.clusters.get(keyOf(cluster)); await sleep(LOOK_MS)) {
      const departure = departureIn(context, cluster);
      if (!departure) throw new Error(`Someone has called the removal off. ${cluster.name} stays.`);
      const lines = departureLines(departure);
      if (render(lines, false) !== said) tell(lines);
      said = render(lines, false);
      if (Date.now() >= deadline) return departure;
    }
    return undefined;
  } finally {
    watching.abort();
  }
}
