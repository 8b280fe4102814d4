import { ANNOTATION } from "./labels";
import type { KubeObject } from "./object";

/** The trouble that a sandbox stages on one member. Its ManagedCluster's annotations ask for it. */
export interface Trouble {
  /** Its API server is off. */
  away: boolean;
  crashing: string[];
}

export function troubleOn(cluster: Pick<KubeObject, "metadata"> | undefined): Trouble {
  const annotations = cluster?.metadata.annotations ?? {};
  return {
    away: annotations[ANNOTATION.outage] === "true",
    crashing: annotations[ANNOTATION.crashingImages]?.match(/[^\s,]+/g) ?? [],
  };
}

/** For a merge patch. What is not named stays as it is. */
export function askingFor({ away, crashing }: Partial<Trouble>): Record<string, string | null> {
  return {
    ...(away !== undefined && { [ANNOTATION.outage]: away ? "true" : null }),
    ...(crashing && { [ANNOTATION.crashingImages]: crashing.join(",") || null }),
  };
}

export const SIMULATED_AGENT = "agent";

export function hasSimulatedAgent({ metadata }: Pick<KubeObject, "metadata">): boolean {
  return metadata.annotations?.[ANNOTATION.simulated] === SIMULATED_AGENT;
}
