import { activityRecords } from "./kinds/activity";
import { imageInspections } from "./kinds/architectures";
import { clusterInventories, managedClusters } from "./kinds/cluster";
import type { Kind } from "./kinds/define";
import {
  appliedManifestWorks,
  bases,
  descriptions,
  feedInventories,
  manifests,
} from "./kinds/delivery";
import { grants } from "./kinds/grant";
import { helmCharts, helmReleases } from "./kinds/helm";
import {
  approvals,
  feedSnapshots,
  hubs,
  overrideRevisions,
  subscriptionRevisions,
} from "./kinds/history";
import { nodeAssignmentGroups } from "./kinds/node-groups";
import { podPlacementConfigs } from "./kinds/pod-placement";
import { clusterPodAssignmentRules, podAssignmentRules } from "./kinds/pod-rules";
import { globalizations, localizations } from "./kinds/override";
import { rolloutActions, rolloutPolicies } from "./kinds/rollout";
import { subscriptions } from "./kinds/subscription";
import { manifestWorks } from "./kinds/work";
import { splitApiVersion } from "./object";

export * from "./kinds/activity";
export * from "./kinds/architectures";
export * from "./kinds/cluster";
export * from "./kinds/delivery";
export * from "./kinds/grant";
export * from "./kinds/helm";
export * from "./kinds/history";
export * from "./kinds/node-groups";
export * from "./kinds/override";
export * from "./kinds/pod-placement";
export * from "./kinds/pod-rules";
export * from "./kinds/rollout";
export * from "./kinds/subscription";
export * from "./kinds/work";

export const hubKinds: Kind[] = [
  subscriptions,
  manifests,
  helmCharts,
  globalizations,
  localizations,
  feedInventories,
  bases,
  descriptions,
  helmReleases,
  manifestWorks,
  managedClusters,
  hubs,
  clusterInventories,
  feedSnapshots,
  subscriptionRevisions,
  overrideRevisions,
  approvals,
  rolloutPolicies,
  rolloutActions,
  imageInspections,
  grants,
  activityRecords,
];

/** Berth does without these on a hub where another system, such as OCM, has defined them. */
export const sharedKinds: Kind[] = [manifestWorks];

export const memberKinds: Kind[] = [appliedManifestWorks];

/** These live on members too. To the hub they are feeds. */
export const nodeKinds: Kind[] = [
  nodeAssignmentGroups,
  podAssignmentRules,
  clusterPodAssignmentRules,
  podPlacementConfigs,
];

export function hubKindOf(object: { apiVersion: string; kind: string }): Kind | undefined {
  return hubKinds.find(
    (kind) => kind.apiVersion === object.apiVersion && kind.kind === object.kind,
  );
}

export function nodeKindOf(object: { apiVersion: string; kind: string }): Kind | undefined {
  const { group, version } = splitApiVersion(object.apiVersion);
  return nodeKinds.find(
    ({ apiVersion, kind, olderVersions = [] }) =>
      kind === object.kind &&
      (apiVersion === object.apiVersion ||
        (splitApiVersion(apiVersion).group === group && olderVersions.includes(version))),
  );
}
