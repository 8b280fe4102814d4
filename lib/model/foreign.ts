import { pluralOf, type Resource, splitApiVersion } from "./object";

/** A kind that another system keeps on a hub, and that Berth can show. */
export interface ForeignKind {
  /** As kubectl names it: `plural.group`. */
  id: string;
  system: "Clusternet" | "OCM";
  kind: string;
  group: string;
}

function kindsOf(system: ForeignKind["system"], group: string, kinds: string[]): ForeignKind[] {
  return kinds.map((kind) => ({ id: `${pluralOf(kind)}.${group}`, system, kind, group }));
}

/** Only these are shown. Others of their groups, such as a cluster's registration, hold credentials. */
export const FOREIGN_KINDS: ForeignKind[] = [
  ...kindsOf("Clusternet", "apps.clusternet.io", [
    "Subscription",
    "Description",
    "HelmRelease",
    "Base",
    "Manifest",
    "HelmChart",
    "Globalization",
    "Localization",
    "FeedInventory",
  ]),
  ...kindsOf("Clusternet", "clusters.clusternet.io", ["ManagedCluster"]),
  ...kindsOf("OCM", "work.open-cluster-management.io", ["ManifestWork"]),
  ...kindsOf("OCM", "cluster.open-cluster-management.io", ["ManagedCluster"]),
];

export function foreignId({ plural, apiVersion }: Pick<Resource, "plural" | "apiVersion">): string {
  return `${plural}.${splitApiVersion(apiVersion).group}`;
}

export const GUEST =
  "Berth did not install this hub's kinds, so it only shows their objects. It runs no controller here, and writes nothing.";
