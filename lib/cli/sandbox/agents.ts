import { join } from "node:path";
import type { KubeClient } from "@/lib/kube/client";
import { managedClusters } from "@/lib/model/resources";
import { startChild } from "@/lib/sandbox/child";
import type { Folder } from "@/lib/sandbox/folder";
import { writePrivateFile } from "@/lib/sandbox/private-file";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { agentKubeconfig } from "@/lib/service/join";
import type { Lifetime } from "../process/lifetime";
import { tell, warning } from "../output/terminal";

/** The member that a new demo joins in Pull mode. */
export const PULL_MEMBER = "member-3";

/** Runs `berth agent` for the demo's Pull member, if this sandbox has one. */
export async function startSandboxAgent(
  life: Lifetime,
  hub: KubeClient,
  { members, kubeconfig }: Sandbox,
  folder: Folder,
): Promise<void> {
  const name = PULL_MEMBER;
  const cluster = await hub.get(managedClusters, { namespace: name, name });
  if (cluster?.spec.syncMode !== "Pull" || !members.some((member) => member.name === name)) return;

  // Written on every start, since the hub's port can change.
  const credential = join(folder.state, `${name}-agent.kubeconfig`);
  await writePrivateFile(credential, await agentKubeconfig(hub, cluster));
  const flags = [
    "--kubeconfig",
    credential,
    "--member-kubeconfig",
    kubeconfig,
    "--member-context",
    name,
  ];
  runBeside(life, `The agent of ${name}`, join(folder.logs, `${name}-agent.log`), [
    "agent",
    ...flags,
  ]);
}

/** In a process of their own, so that the server's time and memory are what they would be with real agents. */
export function startSimulator(life: Lifetime, { kubeconfig }: Sandbox, folder: Folder): void {
  const log = join(folder.logs, "simulated-agents.log");
  runBeside(life, "The simulated agents' process", log, [
    "simulated-agents",
    "--kubeconfig",
    kubeconfig,
  ]);
}

/** Runs another `berth` command until the sandbox stops. */
function runBeside(life: Lifetime, name: string, log: string, args: string[]): void {
  const child = startChild({
    name,
    program: process.execPath,
    args: [...process.execArgv, process.argv[1] ?? "", ...args],
    log,
    cwd: process.cwd(),
    env: process.env,
  });
  life.defer(() => child.stop());
  // The sandbox carries on: stopping the agent is how to see a cluster fall silent.
  void child.ended.then(async (how = "has stopped") => {
    if (life.signal.aborted) return;
    tell((await child.explain(how)).message.split("\n").map((line) => [warning(line)]));
  });
}
