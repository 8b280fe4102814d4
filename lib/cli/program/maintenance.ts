import type { Command } from "commander";
import { confirming, runs } from "./command";
import { wholeNumber, withHubOptions } from "../flags/common";

const load = (): Promise<typeof import("../commands/maintenance")> =>
  import("../commands/maintenance");

function onClusters(program: Command, name: string, summary: string, description: string): Command {
  return withHubOptions(program.command(name))
    .summary(summary)
    .description(description)
    .argument("<CLUSTER...>", "NAME or NAMESPACE/NAME");
}

export function addMaintenance(program: Command): void {
  const cordon = onClusters(
    program,
    "cordon",
    "Keep new apps and replicas off a cluster",
    "What runs there stays, and is still updated.",
  );
  runs(confirming(cordon), async () => (await load()).cordon, ["berth cordon oslo"]);

  const drain = onClusters(
    program,
    "drain",
    "Move a cluster's divided replicas to other clusters",
    "Shows what would move and whether it fits, asks if on a terminal, and follows the move. " +
      "Replicas stop only once their successors are ready. It exits with 1 if the time runs out.",
  ).option(
    "--timeout <seconds>",
    "how long to follow the drain, which goes on afterwards",
    wholeNumber(0),
    600,
  );
  runs(confirming(drain), async () => (await load()).drain, ["berth drain oslo --timeout 1800"]);

  const uncordon = onClusters(
    program,
    "uncordon",
    "End a cordon or a drain",
    "Shows what would come to the cluster, and asks if on a terminal.",
  );
  runs(confirming(uncordon), async () => (await load()).uncordon, ["berth uncordon oslo"]);

  const failover = onClusters(
    program,
    "failover",
    "Add a silent cluster's replicas elsewhere, now",
    "Taints the cluster as unreachable without the usual wait. The taint goes when it is back.",
  );
  runs(confirming(failover), async () => (await load()).failover, ["berth failover oslo"]);
}
