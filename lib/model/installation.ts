import { ANNOTATION } from "./labels";
import type { KubeObject } from "./object";

/** Rises with each release that changes the CRDs, roles or policies of a hub. */
export const INSTALL_LEVEL = 4;

/** Of the Hub object. The first release recorded none. */
export function installLevelOf({ metadata }: KubeObject): number {
  return Number(metadata.annotations?.[ANNOTATION.installLevel]) || 1;
}

/** The kinds whose CRD is another system's, as the Hub object or a Pull cluster records them. */
export function foreignKindsOf({ metadata }: KubeObject): string[] {
  return metadata.annotations?.[ANNOTATION.foreignKinds]?.split(",") ?? [];
}

export function isRestoring(hub: KubeObject | undefined): boolean {
  return hub?.metadata.annotations?.[ANNOTATION.restoring] !== undefined;
}

export const OUTDATED_HUB =
  'An earlier Berth installed this hub. Run "berth install" as a cluster admin to upgrade it.';
