import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { issueAgentToken } from "@/lib/kube/credentials";
import { tokenKubeconfig, agentKubeconfigOf } from "@/lib/kube/kubeconfig-text";
import { revokeAgentToken } from "@/lib/kube/revocation";
import { until } from "@/lib/kube/until";
import { managedClusters } from "@/lib/model/resources";
import { type ClusterAccess, connect } from "@/lib/sandbox/access";

/* It needs no test runner, so that the benchmarks can use it too. The command line must be built. */

interface PullOptions {
  /** As an admin. */
  hub: ClusterAccess;
  /** Its name is that of its ManagedCluster and hub namespace. Pass a proxy's access to put one in between. */
  member: ClusterAccess;
  /** Where the agent finds the hub, such as a proxy. */
  via?: Pick<ClusterAccess, "server" | "ca">;
  heartbeatSeconds?: number;
  /** The built command. */
  berth?: string;
}

/** Runs `berth agent` as a process. */
export function runAgent(args: string[], berth = join(process.cwd(), "dist", "berth.js")) {
  const child = execa(process.execPath, [berth, "agent", ...args], {
    env: { KUBECONFIG: "no-such-kubeconfig" },
    stdin: "ignore",
    reject: false,
  });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  return {
    pid: child.pid!,
    log: () => log,
    async stop(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return await child;
    },
  };
}

/** Switches a member of a sandbox to Pull mode. Nothing delivers to it until `start`. */
export async function switchToPull(options: PullOptions) {
  const { member, via = options.hub, heartbeatSeconds = 1 } = options;
  const hub = connect(options.hub);
  const at = { namespace: member.name, name: member.name };
  const setMode = (syncMode: string) => hub.mergePatch(managedClusters, at, { spec: { syncMode } });
  const { token } = await issueAgentToken(hub, await setMode("Pull"));

  const dir = mkdtempSync(join(tmpdir(), "berth-agent-"));
  const files = { hub: join(dir, "hub"), member: join(dir, "member") };
  writeFileSync(
    files.hub,
    agentKubeconfigOf({ server: via.server, ca: via.ca, token }, member.name),
  );
  writeFileSync(files.member, tokenKubeconfig([member]));
  const args = ["--kubeconfig", files.hub, "--member-kubeconfig", files.member];
  let agent: ReturnType<typeof runAgent> | undefined;

  const untilServedBy = (side: "Push" | "Pull") =>
    until(`${member.name} to be served in ${side} mode`, { patienceMs: 120_000 }, async () => {
      const { status } = (await hub.get(managedClusters, at))!;
      return status?.appPusher === (side === "Push") && status.conditions?.[0]?.status === "True";
    });

  return {
    /** The agent's own credential for the hub. */
    token,
    files,
    setMode,
    untilServedBy,
    /** Kills an earlier agent first. */
    async start(...flags: string[]) {
      await agent?.stop();
      const all = [...args, "--heartbeat", String(heartbeatSeconds), ...flags];
      return (agent = runAgent(all, options.berth));
    },
    stop: (signal?: NodeJS.Signals) => agent?.stop(signal),
    /** Back to Push mode, without waiting for the agent's turn to run out. */
    async close() {
      await agent?.stop();
      await setMode("Push");
      await hub.mergePatch(
        managedClusters,
        at,
        { status: { appPusher: null } },
        { subresource: "status" },
      );
      await revokeAgentToken(hub, member.name);
      await hub.close();
      rmSync(dir, { recursive: true });
    },
  };
}
