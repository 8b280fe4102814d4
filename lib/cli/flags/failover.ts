import type { Command } from "commander";
import { wholeNumber } from "./common";

export function withFailoverOptions(command: Command): Command {
  return command
    .option(
      "--failover-after <seconds>",
      "how long a cluster may be silent before its replicas are added elsewhere; 0 is never (default: 300)",
      wholeNumber(0),
    )
    .option(
      "--failover-limit <percent>",
      "nothing fails over while more of the fleet than this is silent (default: 30)",
      wholeNumber(0, 100),
    );
}

export interface FailoverFlags {
  failoverAfter?: number;
  failoverLimit?: number;
}

export function failoverSettingsOf({ failoverAfter, failoverLimit }: FailoverFlags): {
  failoverMs?: number;
  failoverLimit?: number;
} {
  return {
    ...(failoverAfter !== undefined && { failoverMs: failoverAfter * 1000 }),
    ...(failoverLimit !== undefined && { failoverLimit }),
  };
}
