import { vi } from "vitest";
import { isAllowed } from "@/lib/kube/identity";
import { bindingOf, clusterBindings, clusterRoles } from "@/lib/kube/rbac";
import { fleet, uniqueName } from "./fleet";

const { hub: admin, reviewer } = fleet;

const BYPASS = { apiGroups: ["berth.dev"], resources: ["grants"], verbs: ["bypass"] };

/** Gives the reviewer one more rule, which needs no Grant. Resolves to a function that takes it back. */
export async function grant(rule: Record<"apiGroups" | "resources" | "verbs", string[]>) {
  const metadata = { name: uniqueName("grant") };
  const resource = { apiVersion: `${rule.apiGroups[0]}/v1`, plural: rule.resources[0] };
  const mayNow = () => isAllowed(reviewer, { verb: rule.verbs[0], resource });
  await admin.create(clusterRoles, { metadata, rules: [rule, BYPASS] });
  await admin.create(
    clusterBindings,
    bindingOf(metadata, metadata.name, { kind: "User", name: "reviewer" }),
  );
  await vi.waitUntil(mayNow);
  return async () => {
    await Promise.all([
      admin.delete(clusterBindings, metadata),
      admin.delete(clusterRoles, metadata),
    ]);
    await vi.waitUntil(async () => !(await mayNow()));
  };
}
