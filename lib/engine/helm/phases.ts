import type { DescriptionStatus } from "@/lib/model/resources";

type Phase = NonNullable<DescriptionStatus["phase"]>;

/** From best to worst. */
const PHASES: [release: string, description: Phase][] = [
  ["deployed", "Success"],
  ["superseded", "Superseded"],
  ["pending-upgrade", "Upgrading"],
  ["pending-install", "Installing"],
  ["uninstalling", "Uninstalling"],
  ["unknown", "Unknown"],
  ["failed", "Failure"],
];

/** A Description's phase, from those of its releases. The worst wins. */
export function descriptionPhase(releases: string[]): Phase {
  const known = releases.map((phase) =>
    PHASES.some(([name]) => name === phase) ? phase : "unknown",
  );
  return PHASES.findLast(([name]) => known.includes(name))?.[1] ?? "Success";
}
