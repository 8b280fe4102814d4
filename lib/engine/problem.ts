import type { OverrideName } from "@/lib/model/resources";
import type { Lookup } from "./helm/lookups";

export type ProblemCode =
  | "MissingFeed"
  | "InvalidFeed"
  | "NotGranted"
  | "SecretUnreadable"
  | "NoFeasibleCluster"
  | "Unplaced"
  | "TooFewClusters"
  | "InvalidPlacement"
  | "SearchGaveUp"
  | "Unbalanced"
  | "OverCapacity"
  | "AwaitingScheduler"
  | "AwaitingChart"
  | "AwaitingInspection"
  | "ImageNotInspected"
  | "WrongArchitecture"
  | "ChartNotFound"
  | "ChartUnknown"
  | "InvalidBinding"
  | "OverrideFailed"
  | "Unsupported"
  | "NoCluster"
  | "InvalidWork"
  | "Paused"
  | "Drifted"
  | "HubRefused"
  | "Conflict"
  | "NoEffect"
  | "Shadowed"
  | "PriorityTie"
  | "ReplicasOverruled"
  | "WouldBeRefused"
  | "NotChecked"
  | "NotRestored"
  | "GateLifted"
  | "SharedFeed"
  | "SharedWithChart"
  | "MissingNamespace"
  | "ExposedSecret";

/** Something that keeps a plan from being what its author asked for. */
export interface Problem {
  code: ProblemCode;
  message: string;
  /** The cluster's name, if only that one is affected. */
  cluster?: string;
  /** A feed key. */
  feed?: string;
  /** The override to blame, and the place in its list of the patch that failed. */
  override?: OverrideName & { sequence: number; entry?: number };
  /** For a chart: what has not been found. */
  lookup?: Lookup;
}

/** Such a problem holds a plan too, but is nobody's mistake. */
export function isWait({ code }: Problem): boolean {
  return ["AwaitingScheduler", "AwaitingChart", "AwaitingInspection"].includes(code);
}
