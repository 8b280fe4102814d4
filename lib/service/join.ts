import type { Joined, Joining, JoinPreview } from "@/lib/contract/membership";
import { stamp, stamped } from "@/lib/engine/authorship";
import { withCondition } from "@/lib/engine/conditions";
import { holderOf } from "@/lib/engine/duty";
import { concernedWith } from "@/lib/engine/intent/affected";
import { forecast } from "@/lib/engine/intent/forecast";
import { KubeClient } from "@/lib/kube/client";
import type { Connection } from "@/lib/kube/connection";
import * as credentials from "@/lib/kube/credentials";
import { installMember, installNodeKind } from "@/lib/kube/install";
import { agentKubeconfigOf } from "@/lib/kube/kubeconfig-text";
import { plainConnection } from "@/lib/kube/plain-kubeconfig";
import type { PushAccess } from "@/lib/kube/push-access";
import { revokeAgentToken, revokePushToken } from "@/lib/kube/revocation";
import { until } from "@/lib/kube/until";
import { namespaces } from "@/lib/model/core-resources";
import { messageOf } from "@/lib/model/errors";
import { draftOf } from "@/lib/model/hub-state";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { type ManagedCluster, managedClusters, nodeKinds } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";
import { impactOf } from "./impact";
import { checkJoining, identify, type JoinPlan, planJoin } from "./join-plan";
import { named } from "./lookups";
import { clientFor, withinTime } from "./member-access";

const SECONDS = { identify: 10, prepare: 90 };
const HANDOVER_MS = 5000;

/** `local` stands in for an uploaded kubeconfig: on the user's own machine, one may run commands. */
function memberOf(input: Joining, local?: Connection): Connection | undefined {
  if (local) return local;
  if (input.kubeconfig) {
    try {
      return plainConnection(input.kubeconfig, input.context);
    } catch (error) {
      throw refusal("BadRequest", `Cannot use the kubeconfig. ${messageOf(error)}`);
    }
  }
  if (input.mode === "Pull") return undefined;
  throw refusal("BadRequest", `In ${input.mode} mode the hub needs a kubeconfig for the cluster.`);
}

async function plan(context: Context, input: Joining, member?: Connection): Promise<JoinPlan> {
  await checkJoining(context, input);
  const uid =
    member && (await withinTime(input.name, new KubeClient(member), SECONDS.identify, identify));
  return planJoin(context, input, uid);
}

export async function previewJoin(
  context: Context,
  input: Joining,
  local?: Connection,
): Promise<JoinPreview> {
  const member = memberOf(input, local);
  const joinPlan = await plan(context, input, member);
  const { before, after } = joinPlan;
  const draft = draftOf(context.fleet.state);
  const ready = { type: "Ready", status: "True", reason: "Ready", message: "" } as const;
  const conditions = withCondition([], ready, Date.now());
  draft.clusters.put({ ...after, status: { ...before?.status, conditions } });
  return {
    cluster: named(after),
    clusterId: after.spec.clusterId,
    was: before?.spec.syncMode,
    steps: stepsOf(joinPlan, member),
    impact: impactOf(
      forecast(draft, concernedWith(draft, before ? [before, after] : [after]), "Fleet"),
    ),
  };
}

function stepsOf({ hubId, before, after }: JoinPlan, member?: Connection): string[] {
  const { syncMode } = after.spec;
  const was = before?.spec.syncMode ?? syncMode;
  const { name, namespace } = after.metadata;
  const account = `${credentials.MEMBER_NAMESPACE}/${credentials.hubAccountName(hubId)}`;
  return [
    member
      ? `Install Berth's member CRDs on ${member.server}.`
      : "The agent installs Berth's member CRDs when it starts.",
    syncMode !== "Pull" &&
      `Give the hub the ServiceAccount ${account} there, as cluster-admin. Your own credential is not stored.`,
    `${before ? "Update" : "Create"} the ManagedCluster ${namespace}/${name} on the hub, in ${syncMode} mode.`,
    syncMode !== "Push" &&
      `Give its agent a credential that reaches only the hub namespace ${namespace}.`,
    was !== syncMode &&
      syncMode !== "Dual" &&
      `Revoke the credential of ${syncMode === "Push" ? "Pull" : "Push"} mode.`,
  ].filter((step) => step !== false);
}

/** Each step can be repeated, so a join that was cut short is finished by running it again. */
export async function joinCluster(
  context: Context,
  input: Joining,
  local?: Connection,
): Promise<Joined> {
  const { hub } = context.caller;
  const member = memberOf(input, local);
  const joinPlan = await plan(context, input, member);
  const { name, namespace = "" } = joinPlan.after.metadata;
  const access = member && (await prepareMember(member, joinPlan));

  const metadata = { name: namespace, labels: { [LABEL.clusterName]: name } };
  await hub.apply(namespaces, { apiVersion: "v1", kind: "Namespace", metadata });
  if (access) {
    const server = input.memberServer || access.server;
    await credentials.storePushAccess(hub, namespace, { ...access, server });
  }
  const cluster = await store(context, joinPlan, input);
  return {
    cluster: named(cluster),
    clusterId: cluster.spec.clusterId,
    agentKubeconfig:
      input.mode === "Push" ? undefined : await agentKubeconfig(hub, cluster, input.hubServer),
    notes: await revokeFormerMode(context, joinPlan),
  };
}

/** Resolves to the hub's way there, unless the mode is Pull. */
function prepareMember(
  connection: Connection,
  { hubId, after }: JoinPlan,
): Promise<PushAccess | undefined> {
  const { name } = after.metadata;
  return withinTime(name, new KubeClient(connection), SECONDS.prepare, async (member) => {
    await installMember(member).catch((error: unknown) => {
      const isForeign = error instanceof Error && error.name === "ForeignInstallError";
      throw isForeign ? refusal("BadRequest", error.message) : error;
    });
    await Promise.all(nodeKinds.map((kind) => installNodeKind(member, kind)));
    if (after.spec.syncMode === "Pull") return undefined;
    const access = await accessBy(connection, await credentials.issuePushToken(member, hubId));
    const asHub = clientFor(access);
    await withinTime(`${name}, with its new token`, asHub, SECONDS.identify, () => asHub.whoAmI());
    return access;
  });
}

/** The authority that the caller trusts is known to fit the address. The cluster's own may not be. */
async function accessBy(connection: Connection, issued: credentials.Token): Promise<PushAccess> {
  const { ca, rejectUnauthorized } = (await connection.credentials()).tls;
  const trusted = rejectUnauthorized === false ? issued.ca : ca?.toString();
  return { server: connection.server, token: issued.token, ca: trusted };
}

/** Makes the hub's credential for a cluster's agent, or reads it again. */
export async function agentKubeconfig(
  hub: KubeClient,
  cluster: ManagedCluster,
  server?: string,
): Promise<string> {
  const access = await accessBy(hub.connection, await credentials.issueAgentToken(hub, cluster));
  return agentKubeconfigOf(
    { ...access, server: server || access.server },
    cluster.metadata.namespace ?? "",
  );
}

async function store(
  { fleet, caller }: Context,
  { before, after }: JoinPlan,
  { labels, mode }: Joining,
): Promise<ManagedCluster> {
  const isChange =
    before?.spec.syncMode !== mode ||
    Object.entries(labels).some(([key, value]) => before.metadata.labels?.[key] !== value);
  const annotations = {
    [ANNOTATION.memberUid]: after.metadata.annotations?.[ANNOTATION.memberUid],
    ...(isChange && stamp(caller.name, Date.now())),
  };
  const patch = {
    metadata: { uid: before?.metadata.uid, labels, annotations },
    spec: { syncMode: mode },
  };
  return fleet.state.clusters.observe(
    before
      ? await caller.hub.mergePatch(managedClusters, before.metadata, patch)
      : await caller.hub.create(managedClusters, stamped(after, caller.name, Date.now())),
  );
}

async function revokeFormerMode(
  { caller }: Context,
  { hubId, before, after }: JoinPlan,
): Promise<string[]> {
  const { syncMode } = after.spec;
  const { namespace = "" } = after.metadata;
  if (!before || before.spec.syncMode === syncMode || syncMode === "Dual") return [];
  // An agent needs its credential to say that it has stopped. One that cannot is waited out instead.
  await until("the handover", { patienceMs: HANDOVER_MS }, async () => {
    const cluster = await caller.hub.get(managedClusters, after.metadata);
    return !cluster || (holderOf(cluster) ?? syncMode) === syncMode;
  }).catch(() => undefined);
  if (syncMode === "Push") return revokeAgentToken(caller.hub, namespace).then(() => []);
  return [(await revokePushToken(caller.hub, namespace, hubId)) ?? []].flat();
}
