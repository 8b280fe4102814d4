import type { Joining } from "@/lib/contract/membership";
import {
  derivedClusterId,
  isVacating,
  memberUidOf,
  nameMistake,
  twinOf,
} from "@/lib/engine/membership";
import { labelsOf } from "@/lib/engine/placement/cluster";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { isServerAddress, NOT_AN_ADDRESS } from "@/lib/kube/plain-kubeconfig";
import { namespaces } from "@/lib/model/core-resources";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { HUB_NAME, type ManagedCluster, managedClusters } from "@/lib/model/resources";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { currentState } from "./hub-view";

export interface JoinPlan {
  hubId: string;
  /** As it is stored, if it has joined before. */
  before?: ManagedCluster;
  after: ManagedCluster;
}

/** All that can be checked before the member is asked anything. */
export async function checkJoining({ caller }: Context, input: Joining): Promise<void> {
  const { name, memberServer, hubServer } = input;
  const mistake = nameMistake(name);
  if (mistake) throw refusal("BadRequest", mistake);
  if ([memberServer, hubServer].some((address) => address && !isServerAddress(address)))
    throw refusal("BadRequest", `A server's address ${NOT_AN_ADDRESS}`);
  if (LABEL.clusterId in input.labels || LABEL.clusterName in input.labels)
    throw refusal("BadRequest", "Berth sets the labels with a cluster's name and ID itself.");

  // The hub checks the caller's rights and the labels. A dry run needs a namespace that exists.
  const { apiVersion, kind } = managedClusters;
  const metadata = { namespace: "default", name, labels: input.labels };
  const spec = { clusterId: derivedClusterId("", name), syncMode: input.mode };
  await caller.hub.apply(managedClusters, { apiVersion, kind, metadata, spec }, { dryRun: true });
}

/** What is not an API server may answer anything, and that is not passed on. */
export async function identify(member: KubeClient): Promise<string> {
  const strange = refusal(
    "BadRequest",
    `${member.server} does not answer as a Kubernetes cluster does.`,
  );
  const system = await member.get(namespaces, { name: "kube-system" }).catch((error: unknown) => {
    throw isKubeError(error) && error.reason ? error : strange;
  });
  const uid = system?.metadata?.uid;
  if (!uid) throw strange;
  return uid;
}

export async function planJoin(context: Context, input: Joining, uid?: string): Promise<JoinPlan> {
  const { fleet } = context;
  await Promise.all([fleet.state.clusters.catchUp(), fleet.state.inventories.catchUp()]);
  const state = currentState(fleet);
  const hubId = found(state.hubs.get(HUB_NAME), "The Hub object").spec.id;
  const { name } = input;
  const namesakes = state.clusters.all().filter(({ metadata }) => metadata.name === name);
  const before = namesakes.find((each) => uid && memberUidOf(state, each) === uid) ?? namesakes[0];
  const namespace = before?.metadata.namespace ?? name;

  const twin = uid && twinOf(state, keyOf({ namespace, name }), uid);
  if (twin)
    throw refusal("BadRequest", `This cluster has joined already, as ${twin.metadata.name}.`);
  if (before) checkReturn(state, before, input, uid);
  else await checkNamespace(context, state, name);

  const { apiVersion, kind } = managedClusters;
  const clusterId = before?.spec.clusterId ?? uid ?? derivedClusterId(hubId, name);
  const spec = { ...before?.spec, clusterId, syncMode: input.mode };
  const own = { name, namespace, labels: { ...before?.metadata.labels, ...input.labels } };
  const annotations = {
    ...before?.metadata.annotations,
    ...(uid && { [ANNOTATION.memberUid]: uid }),
  };
  const metadata = { ...own, labels: labelsOf({ metadata: own, spec }), annotations };
  return { hubId, before, after: { apiVersion, kind, metadata, spec } };
}

function checkReturn(state: HubState, before: ManagedCluster, input: Joining, uid?: string): void {
  const { name, deletionTimestamp } = before.metadata;
  if (deletionTimestamp || isVacating(before))
    throw refusal("BadRequest", `${name} is leaving the fleet. Let that finish, or call it off.`);
  const known = memberUidOf(state, before);
  const isSame = known && uid ? known === uid : input.again || !before.status?.lastObservedTime;
  if (isSame) return;
  throw refusal(
    "BadRequest",
    known && uid
      ? `The name ${name} belongs to another cluster. Choose another, or let that one leave first.`
      : `A cluster named ${name} has joined already. If you mean that one, use "Join again" on its page, or berth join --again.`,
  );
}

/** A Pull agent can read the Secrets in its namespace, so a cluster moves into none that has another use. */
async function checkNamespace({ caller }: Context, state: HubState, name: string): Promise<void> {
  const [tenant] = state.clusters.by("namespace", name);
  if (tenant)
    throw refusal(
      "BadRequest",
      `The hub namespace ${name} holds the cluster ${tenant.metadata.name}.`,
    );
  const { metadata } = (await caller.hub.get(namespaces, { name })) ?? {};
  if (metadata?.deletionTimestamp)
    throw refusal("BadRequest", `The hub namespace ${name} is still being deleted.`);
  if (metadata && metadata.labels?.[LABEL.clusterName] !== name) {
    throw refusal(
      "BadRequest",
      `The hub has a namespace ${name} that is not a cluster's. Choose another name, or give it the label ${LABEL.clusterName}=${name}.`,
    );
  }
}
