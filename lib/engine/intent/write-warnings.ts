import { describe, feedKey, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { KubeObject } from "@/lib/model/object";
import type { ManagedCluster, Override, RolloutPolicy } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { storedFeed } from "../feeds";
import { clusterOf } from "../placement/cluster";
import type { Problem } from "../problem";
import { liftedGates, policyWarnings } from "../rollout/outlook";
import { unsupportedOn } from "../support";
import { type HubWrite, isOverrideTable } from "./writes";

/** Why an override would do nothing, or more than its author may expect. */
export function overrideWarnings(state: HubState, { kind, metadata, spec }: Override): Problem[] {
  const title = describe({ kind, ...metadata });
  const idle = (why: string): Problem[] => [
    { code: "NoEffect", message: `${title} changes nothing: ${why}.` },
  ];
  const { feed } = spec;
  if (!feed) return idle("it names no feed");
  const exposure: Problem[] = isSecret(feed)
    ? [
        {
          code: "ExposedSecret",
          message: `${title} patches a Secret. Berth hides its patches, but anyone who may read it with kubectl can see them.`,
        },
      ]
    : [];
  if (metadata.namespace && state.clusters.by("namespace", metadata.namespace).length === 0) {
    return [...idle(`no cluster is in the hub namespace ${metadata.namespace}`), ...exposure];
  }
  if (!storedFeed(state, feed))
    return [...idle(`${describe(feed)} is not stored on the hub`), ...exposure];
  const users = state.subscriptions.by("feed", feedKey(feed));
  if (users.length === 0)
    return [...idle(`no Subscription delivers ${describe(feed)}`), ...exposure];

  const isReached = (cluster: ManagedCluster | undefined): boolean =>
    cluster !== undefined &&
    (metadata.namespace
      ? cluster.metadata.namespace === metadata.namespace
      : matches(spec.clusterAffinity, clusterOf(cluster).labels));
  const isPlaced = users.some(({ status }) =>
    status?.bindingClusters?.some((key) => isReached(state.clusters.get(key))),
  );
  const where = metadata.namespace ? "its cluster" : "any cluster that its clusterAffinity matches";
  return [...(isPlaced ? [] : idle(`${describe(feed)} is not placed on ${where}`)), ...exposure];
}

/** `state` is the hub once the write has settled. */
export function writeWarnings(state: HubState, write: HubWrite): Problem[] {
  const { table, subject, after } = write;
  if (table === "rolloutPolicies") {
    const [old, next] = [write.before, after] as KubeObject[] as (RolloutPolicy | undefined)[];
    return [
      ...(old ? liftedGates(state, old, next) : []),
      ...(next ? policyWarnings(state, next) : []),
    ];
  }
  if (!after || table === "subscriptions" || table === "works") return [];
  if (isOverrideTable(table)) return overrideWarnings(state, after as KubeObject as Override);
  if (table === "clusters") {
    return unsupportedOn(after as KubeObject as ManagedCluster).map((problem) => ({
      ...problem,
      message: `${describe(subject)}: ${problem.message}`,
    }));
  }
  const isUsed = state.subscriptions.by("feed", feedKey(subject)).length > 0;
  return isUsed
    ? []
    : [
        {
          code: "NoEffect",
          message: `No Subscription names ${describe(subject)}, so it is stored but goes nowhere.`,
        },
      ];
}
