import { AGENT_TABLES, HubCaches, installationOf } from "@/lib/fleet/fleet";
import { oncePerObject } from "@/lib/model/collections";
import type { AnyObject } from "@/lib/model/object";
import { troubleOn } from "@/lib/model/rehearsal";
import type { ManagedCluster } from "@/lib/model/resources";
import { SimulatedAgents } from "@/lib/reconcile/simulation/agents";
import type { SimulatedMember } from "@/lib/reconcile/simulation/member";
import { isBroken } from "@/lib/sandbox/kubelet/images";
import { nodesOf } from "@/lib/sandbox/kubelet/nodes";
import { simulatedNumber, simulatedProfile } from "@/lib/sandbox/members";
import type { HubFlags } from "../flags/common";
import { openHub } from "../hub";
import { runUntilStopped, unlessStopped } from "../process/lifetime";
import { createLog } from "../process/log";

export function simulatedAgents(flags: HubFlags): Promise<never> {
  return runUntilStopped(async ({ signal, defer }) => {
    const { client } = await openHub(flags);
    defer(() => client.close());
    const fleet = new HubCaches(client, AGENT_TABLES, () => installationOf(client));
    await unlessStopped(signal, fleet.start(signal));
    new SimulatedAgents({ fleet, signal, memberOf, log: createLog(process.stderr) });
  });
}

const memberOf = oncePerObject((cluster: ManagedCluster): SimulatedMember => {
  const profile = simulatedProfile(simulatedNumber(cluster.metadata.name) ?? 1);
  const { crashing } = troubleOn(cluster);
  return {
    nodes: nodesOf(profile, "simulated").map((node): AnyObject => ({
      apiVersion: "v1",
      kind: "Node",
      ...node,
    })),
    crashes: (image) => isBroken(image) || crashing.includes(image),
  };
});
