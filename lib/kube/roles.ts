import { groupBy } from "@/lib/model/collections";
import { namespaces, secrets } from "@/lib/model/core-resources";
import type { Kind } from "@/lib/model/kinds/define";
import { type KubeObject, type Resource, splitApiVersion } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";

import type { Owned } from "./install-owned";
import { accounts, clusterRoleOf, clusterRoles, roleBindings } from "./rbac";

/** The ClusterRole of Pull agents, and the account that each has in its cluster's hub namespace. */
export const AGENT = "berth-agent";

const READ = ["get", "list", "watch"];
const WRITE = ["create", "update", "patch", "delete"];

/** What a team writes in its own hub namespace. */
const OWN_KINDS = [kinds.subscriptions, kinds.helmCharts, kinds.rolloutPolicies];
/** What all teams keep in one place, where only admission can tell whose is whose. */
const SHARED_KINDS = [kinds.manifests, kinds.globalizations, kinds.localizations];

function rulesFor(resources: Resource<KubeObject>[], verbs: string[], subresource = ""): object[] {
  return [...groupBy(resources, ({ apiVersion }) => splitApiVersion(apiVersion).group)].map(
    ([group, same]) => ({
      apiGroups: [group],
      resources: same.map(({ plural }) => plural + subresource),
      verbs,
    }),
  );
}

function role(name: string, rules: object[]): Owned {
  return { resource: clusterRoles, object: clusterRoleOf({ name }, rules) };
}

/** A RoleBinding confines these to one cluster's namespace. */
function agentRules(served: Kind[]): object[] {
  const { managedClusters, descriptions, helmReleases, manifestWorks, clusterInventories } = kinds;
  const reported = [managedClusters, descriptions, helmReleases, manifestWorks].filter((kind) =>
    served.includes(kind),
  );
  return [
    ...rulesFor([...reported, clusterInventories, secrets], READ),
    ...rulesFor(reported, ["update", "patch"], "/status"),
    ...rulesFor([clusterInventories], ["create", "update"]),
  ];
}

function adminRules(served: Kind[]): object[] {
  return [
    ...rulesFor(served, READ),
    // The log is about admins too.
    ...rulesFor(
      served.filter((kind) => kind !== kinds.activityRecords),
      WRITE,
    ),
    ...rulesFor([kinds.grants], [kinds.BYPASS]),
    // Joining a cluster makes its namespace and its credentials.
    ...rulesFor([namespaces], ["get", "list", "create", "patch"]),
    ...rulesFor([secrets, accounts, roleBindings], [...READ, ...WRITE]),
    ...rulesFor([clusterRoles], ["bind"]).map((rule) => ({ ...rule, resourceNames: [AGENT] })),
  ];
}

/** The ClusterRoles of a hub that serves these kinds. */
export function hubRoles(served: Kind[]): Owned[] {
  return [
    role("berth-viewer", rulesFor(served, READ)),
    role("berth-editor", [
      ...rulesFor(served, READ),
      ...rulesFor([...OWN_KINDS, ...SHARED_KINDS], WRITE),
      ...rulesFor([kinds.rolloutActions], ["create"]),
    ]),
    // Not patch: one that copies a field to where it is invalid gets it quoted, before admission is asked.
    role("berth-feed-writer", rulesFor(SHARED_KINDS, ["create", "update", "delete"])),
    role("berth-approver", rulesFor([kinds.approvals], ["create"])),
    role("berth-admin", adminRules(served)),
    role(AGENT, agentRules(served)),
  ];
}
