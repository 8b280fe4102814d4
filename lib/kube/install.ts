import { randomBytes, randomUUID } from "node:crypto";
import {
  configMaps,
  customResourceDefinitions,
  namespaces,
  secrets,
} from "@/lib/model/core-resources";
import { crdName, crdOf } from "@/lib/model/crd";
import { foreignKindsOf, INSTALL_LEVEL, installLevelOf } from "@/lib/model/installation";
import type { Kind } from "@/lib/model/kinds/define";
import { ANNOTATION, HUB_KEY_SECRET, LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { dig, type KubeObject, type Resource } from "@/lib/model/object";
import {
  approvals,
  HUB_NAME,
  hubKinds,
  hubs,
  memberKinds,
  sharedKinds,
} from "@/lib/model/resources";
import { APPROVER_POLICY, conditionalPolicies, hubPolicies } from "./admission";
import { GRANT_INDEX, grantPolicies } from "./admission-grants";
import { admissionPolicies } from "./admission-policy";
import { apiPath, type KubeClient } from "./client";
import { createMissing } from "./create-missing";
import { isKubeError } from "./errors";
import { ensureOwned, type Installed, isTaken, type Owned, refuseForeign } from "./install-owned";
import { hubRoles } from "./roles";
import { until } from "./until";

export type { Installed };

const PATIENCE_MS = 60_000;

/** Makes a cluster a hub. When it resolves, every kind is served and every policy is in force. */
export async function installHub(client: KubeClient): Promise<Installed[]> {
  await refuseDowngrade(client);
  const foreign: Kind[] = [];
  for (const kind of sharedKinds) if (await isTaken(client, definitionOf(kind))) foreign.push(kind);
  const kinds = hubKinds.filter((kind) => !foreign.includes(kind));
  const definitions = kinds.map(definitionOf);
  const guards: Owned[] = [...hubRoles(kinds), ...grantPolicies(), ...hubPolicies(foreign)];
  await requirePolicies(client);
  await refuseForeign(client, [...definitions, ...guards, ...conditionalPolicies()]);

  // The guards go first, so that no kind is ever served without them.
  const guarded: Installed[] = [];
  for (const guard of guards) guarded.push(await ensureOwned(client, guard));
  const defined = await define(client, kinds);
  for (const guard of conditionalPolicies()) guarded.push(await ensureOwned(client, guard));
  const storage = await createStorage(client);
  if (guarded.some(({ action }) => action !== "Unchanged")) {
    await until("the admission policies to take effect", { patienceMs: PATIENCE_MS }, () =>
      refusesForgery(client),
    );
  }
  // Last, so that its presence says that an install has run to its end.
  const identity = await createIdentity(client);
  return [...defined, ...guarded, ...storage, await recordInstall(client, identity, foreign)];
}

/** Older CRDs would make the API server drop what a later Berth has stored. */
async function refuseDowngrade(client: KubeClient): Promise<void> {
  const hub = await client.get(hubs, { name: HUB_NAME });
  if (hub && installLevelOf(hub) > INSTALL_LEVEL)
    throw new Error(`A later Berth has installed ${client.server}. Upgrade this one.`);
}

async function recordInstall(
  client: KubeClient,
  identity: Installed,
  foreign: Kind[],
): Promise<Installed> {
  const hub = await client.get(hubs, { name: HUB_NAME });
  const names = foreign.map(({ kind }) => kind).join(",");
  if (hub && installLevelOf(hub) === INSTALL_LEVEL && foreignKindsOf(hub).join(",") === names)
    return identity;
  const annotations = {
    [ANNOTATION.installLevel]: String(INSTALL_LEVEL),
    [ANNOTATION.foreignKinds]: names || null,
  };
  await client.mergePatch(hubs, { name: HUB_NAME }, { metadata: { annotations } });
  return identity.action === "Created" ? identity : { ...identity, action: "Updated" };
}

/** Gives a member the kinds in which an agent keeps its inventory. */
export async function installMember(client: KubeClient): Promise<Installed[]> {
  await refuseForeign(client, memberKinds.map(definitionOf));
  return define(client, memberKinds);
}

/** Whether another system has installed the kind. */
export function isForeignKind(client: KubeClient, kind: Kind): Promise<boolean> {
  return isTaken(client, definitionOf(kind));
}

/** False if another system has installed the kind. */
export async function installNodeKind(client: KubeClient, kind: Kind): Promise<boolean> {
  if (await isForeignKind(client, kind)) return false;
  await define(client, [kind]);
  return true;
}

export async function isHubInstalled(client: KubeClient): Promise<boolean> {
  return (await client.get(hubs, { name: HUB_NAME })) !== undefined;
}

function definitionOf(kind: Kind): Owned {
  return { resource: customResourceDefinitions, object: crdOf(kind) };
}

async function requirePolicies(client: KubeClient): Promise<void> {
  if (await isListed(client, admissionPolicies)) return;
  throw new Error(
    `A hub needs Kubernetes 1.30 or later: ${client.server} serves no ValidatingAdmissionPolicies.`,
  );
}

function define(client: KubeClient, kinds: Kind[]): Promise<Installed[]> {
  return Promise.all(
    kinds.map(async (kind) => {
      const installed = await ensureOwned(client, definitionOf(kind));
      await until(`${crdName(kind)} to be served`, { patienceMs: PATIENCE_MS }, () =>
        isServed(client, kind),
      );
      return installed;
    }),
  );
}

/** Discovery and storage each follow the Established condition at their own pace. */
async function isServed(client: KubeClient, kind: Kind): Promise<boolean> {
  if (!(await isListed(client, kind))) {
    await refuseNameConflict(client, kind);
    return false;
  }
  try {
    await client.json({
      path: `${apiPath(kind.apiVersion)}/${kind.plural}`,
      query: { limit: "1" },
    });
    return true;
  } catch (error) {
    if (isKubeError(error, 404, 429, 503)) return false;
    throw error;
  }
}

async function isListed(client: KubeClient, resource: Resource<KubeObject>): Promise<boolean> {
  try {
    const path = apiPath(resource.apiVersion);
    const { resources } = await client.json<{ resources: { name: string }[] }>({ path });
    return resources.some(({ name }) => name === resource.plural);
  } catch (error) {
    if (isKubeError(error, 404, 503)) return false;
    throw error;
  }
}

async function refuseNameConflict(client: KubeClient, kind: Kind): Promise<void> {
  const live = await client.get(customResourceDefinitions, { name: crdName(kind) });
  const conditions = (dig(live, "status", "conditions") ?? []) as Record<string, string>[];
  const names = conditions.find(({ type }) => type === "NamesAccepted");
  if (names?.status === "False") throw new Error(`${crdName(kind)}: ${names.message}`);
}

/** A dry run: a server takes a moment to load a policy, and nothing else says when it has. */
async function refusesForgery(client: KubeClient): Promise<boolean> {
  const { apiVersion, kind } = approvals;
  const metadata = { namespace: RESERVED_NAMESPACE, name: "berth-install-check" };
  const spec = { revision: "none", decision: "Rejected", approver: "berth:nobody" } as const;
  try {
    await client.apply(approvals, { apiVersion, kind, metadata, spec }, { dryRun: true });
    return false;
  } catch (error) {
    if (isKubeError(error, 403) && error.message.includes(APPROVER_POLICY)) return true;
    throw error;
  }
}

async function createStorage(client: KubeClient): Promise<Installed[]> {
  const namespace = await createOnce(client, namespaces, {
    metadata: { name: RESERVED_NAMESPACE },
  });
  const key = await createOnce(client, secrets, {
    metadata: {
      namespace: RESERVED_NAMESPACE,
      name: HUB_KEY_SECRET,
      labels: { [LABEL.sealed]: "true" },
    },
    immutable: true,
    data: { key: randomBytes(32).toString("base64") },
  });
  // Without it, the policies about Grants would let every write through.
  const index = await createOnce(client, configMaps, {
    metadata: GRANT_INDEX,
  });
  return [namespace, key, index];
}

async function createOnce(
  ...[client, resource, body]: Parameters<typeof createMissing>
): Promise<Installed> {
  const isNew = await createMissing(client, resource, body);
  return { kind: resource.kind, name: body.metadata.name, action: isNew ? "Created" : "Unchanged" };
}

/**
 * A server delays a plain create of a newly defined kind by two seconds, but not an apply. The ID
 * cannot be changed, so of two installs that race, the second is refused as invalid.
 */
async function createIdentity(client: KubeClient): Promise<Installed> {
  const { apiVersion, kind } = hubs;
  const metadata = { name: HUB_NAME };
  if (await isHubInstalled(client)) return { kind, ...metadata, action: "Unchanged" };
  try {
    await client.apply(hubs, {
      apiVersion,
      kind,
      metadata,
      spec: { id: randomUUID(), approvalPolicy: "OnUpdate" },
    });
    return { kind, ...metadata, action: "Created" };
  } catch (error) {
    if (!isKubeError(error, 409, 422) || !(await isHubInstalled(client))) throw error;
    return { kind, ...metadata, action: "Unchanged" };
  }
}
