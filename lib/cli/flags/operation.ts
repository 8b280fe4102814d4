import { type Command, Option } from "commander";
import { listenAddress, wholeNumber } from "./common";

export interface MetricsFlags {
  metricsListen?: { host: string; port: number };
}

export interface ReplicaFlags {
  replica?: string;
  leaseSeconds?: number;
  labelPod?: string;
}

export function withMetricsOption(command: Command): Command {
  return command.option(
    "--metrics-listen <host:port>",
    "where to serve /metrics, /livez and /readyz, without a login (default: nowhere)",
    listenAddress,
  );
}

export function withReplicaOptions(command: Command): Command {
  const name =
    "its name in the Lease, which no other running replica may have (default: a new one)";
  return command
    .addOption(new Option("--replica <name>", name).env("BERTH_REPLICA"))
    .option(
      "--lease-seconds <seconds>",
      "how long other replicas wait for this one, if it dies as the leader (default: 15)",
      wholeNumber(2, 3600),
    )
    .option(
      "--label-pod <namespace>",
      "while it leads, label the pod of its name in this namespace berth.dev/leader=true",
    );
}
