import { renderedBreach, termsOn } from "@/lib/engine/grants";
import { rewriteManifest } from "@/lib/engine/helm/manifest";
import { asApplied } from "@/lib/engine/helm/marks";
import type { WantedRelease } from "@/lib/engine/helm/wanted";
import { listableKinds } from "@/lib/kube/browse";
import { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { type Act, impersonating, isAllowed } from "@/lib/kube/identity";
import {
  bindingOf,
  clusterBindings,
  clusterRoleOf,
  clusterRoles,
  roleBindings,
} from "@/lib/kube/rbac";
import { until } from "@/lib/kube/until";
import type { Chart } from "@/lib/model/chart";
import { namespaces, secrets } from "@/lib/model/core-resources";
import { digest } from "@/lib/model/digest";
import type { Terms } from "@/lib/model/grant";
import { LABEL } from "@/lib/model/labels";
import { type AnyObject, splitApiVersion } from "@/lib/model/object";
import { findLive, identityOf, type Subject } from "./safeguards";

/*
 * What a chart renders is checked against its Grant. But a template can also read the cluster, with
 * `lookup`, and a team can write the records from which helm takes its hooks. So under a Grant, helm
 * runs as a user whom the member's own RBAC holds to that Grant.
 */

const PATIENCE_MS = 10_000;

export function requireGranted(chart: Chart, objects: AnyObject[]): void {
  const breach = renderedBreach(chart, objects);
  if (breach) throw new Error(`The chart ${breach}.`);
}

function bindingFor(user: string, role: string, namespace?: string): AnyObject {
  const metadata = { name: user, namespace, labels: { [LABEL.grant]: digest(user) } };
  return bindingOf(metadata, role, { kind: "User", name: user });
}

/** False where the namespace does not exist, or is being deleted. */
async function bindIn(client: KubeClient, user: string, namespace: string): Promise<boolean> {
  try {
    await client.apply(roleBindings, bindingFor(user, "cluster-admin", namespace));
    return true;
  } catch (error) {
    if (isKubeError(error, 404)) return false;
    if (
      isKubeError(error, 403) &&
      error.causes.some(({ reason }) => reason === "NamespaceTerminating")
    )
      return false;
    throw error;
  }
}

async function asUser<T>(
  { member }: Subject,
  user: string,
  ask: (may: (act: Act) => Promise<boolean>) => Promise<T>,
): Promise<T> {
  const guest = new KubeClient(impersonating(member.client.connection, user));
  return ask((act) => isAllowed(guest, act)).finally(() => guest.close());
}

/** An API server takes a moment to load a binding. */
function untilBound(subject: Subject, user: string): Promise<void> {
  const act = { verb: "list", resource: secrets, namespace: subject.at.namespace };
  return asUser(subject, user, (may) =>
    until(`the rights of ${user}`, { patienceMs: PATIENCE_MS }, () => may(act)),
  );
}

async function bindClusterKinds(client: KubeClient, user: string, terms: Terms): Promise<void> {
  const { clusterKinds = [] } = terms;
  if (clusterKinds.length === 0) {
    await client.delete(clusterBindings, { name: user });
    return client.delete(clusterRoles, { name: user });
  }
  const served = (await listableKinds(client)).filter(({ namespaced }) => !namespaced);
  const rules = clusterKinds.flatMap(({ group, kind, names }) => {
    const resource = served.find(
      (each) => each.kind === kind && splitApiVersion(each.apiVersion).group === group,
    );
    // To RBAC, an empty list of names means all.
    if (!resource || names?.length === 0) return [];
    const what = { apiGroups: [group], resources: [resource.plural] };
    // To wait for one object, helm watches its whole kind.
    return [
      { ...what, resourceNames: names, verbs: ["*"] },
      { ...what, verbs: ["list", "watch"] },
    ];
  });
  const binding = bindingFor(user, user);
  await client.apply(clusterRoles, clusterRoleOf(binding.metadata, rules));
  await client.apply(clusterBindings, binding);
}

/** Before an install or an upgrade: gives the user just what the Grant gives now. False without a Grant. */
export async function confine(
  subject: Subject,
  { chart, options: { user } }: WantedRelease,
  createNamespace: boolean,
): Promise<boolean> {
  const terms = termsOn(chart);
  if (!terms || !user) return false;
  const { client } = subject.member;
  const { namespace } = subject.at;
  if (createNamespace && !(await client.get(namespaces, { name: namespace })))
    await client.apply(namespaces, {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: namespace },
    });

  const { items } = await client.list(roleBindings, {
    labelSelector: `${LABEL.grant}=${digest(user)}`,
  });
  for (const { metadata } of items)
    if (!terms.targetNamespaces.includes(metadata.namespace ?? ""))
      await client.delete(roleBindings, metadata);
  await bindClusterKinds(client, user, terms);
  const others = terms.targetNamespaces.filter((each) => each !== namespace);
  await Promise.all(others.map((each) => bindIn(client, user, each)));
  if (!(await bindIn(client, user, namespace)))
    throw new Error(`The namespace ${namespace} does not exist, or is being deleted.`);
  await untilBound(subject, user);
  return true;
}

/** Before an uninstall. What the user may not delete, such as what came before the Grant, stays. */
export async function confineRemoval(subject: Subject, user: string): Promise<void> {
  const { member, at, records } = subject;
  if (await bindIn(member.client, user, at.namespace)) await untilBound(subject, user);
  const found = await findLive(subject, (await records.read()).last?.objects ?? []);
  const removable = await asUser(subject, user, (may) =>
    Promise.all(
      found.map(async ({ object, resource }) => {
        const { name, namespace } = asApplied(object, at, resource.namespaced).metadata;
        return (await may({ verb: "delete", resource, name, namespace })) && identityOf(object);
      }),
    ),
  );
  await records.editLast((revision) => ({
    ...revision,
    manifest: rewriteManifest(revision.manifest ?? "", (object) =>
      removable.includes(identityOf(object)) ? object : undefined,
    ),
  }));
}
