import type { Strategy } from "@/lib/contract/common";

export const STRATEGY_NAMES: Record<Strategy, string> = {
  Replication: "Replication",
  Static: "Static dividing",
  Dynamic: "Dynamic dividing",
};
