import { vi } from "vitest";
import { builtIn } from "@/lib/model/core-resources";
import { fleet, uniqueName } from "./fleet";

const RBAC = "rbac.authorization.k8s.io";
const roles = builtIn(`${RBAC}/v1`, "ClusterRole", "clusterroles", false);
const bindings = builtIn(`${RBAC}/v1`, "ClusterRoleBinding", "clusterrolebindings", false);

const { hub: admin, reviewer } = fleet;

async function reviewerMay(group: string, resource: string, verb: string) {
  const { status } = await reviewer.json<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    body: { spec: { resourceAttributes: { group, resource, verb } } },
  });
  return status.allowed;
}

const BYPASS = { apiGroups: ["berth.dev"], resources: ["grants"], verbs: ["bypass"] };

/** Gives the reviewer one more rule, which needs no Grant. Resolves to a function that takes it back. */
export async function grant(rule: Record<"apiGroups" | "resources" | "verbs", string[]>) {
  const metadata = { name: uniqueName("grant") };
  const mayNow = () => reviewerMay(rule.apiGroups[0], rule.resources[0], rule.verbs[0]);
  await admin.create(roles, { metadata, rules: [rule, BYPASS] });
  await admin.create(bindings, {
    metadata,
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: metadata.name },
    subjects: [{ apiGroup: RBAC, kind: "User", name: "reviewer" }],
  });
  await vi.waitUntil(mayNow);
  return async () => {
    await Promise.all([admin.delete(bindings, metadata), admin.delete(roles, metadata)]);
    await vi.waitUntil(async () => !(await mayNow()));
  };
}
