import { execa } from "execa";
import { vi } from "vitest";
import { GRANT_INDEX } from "@/lib/kube/admission-grants";
import { isAllowed } from "@/lib/kube/identity";
import { accounts } from "@/lib/kube/rbac";
import { configMaps } from "@/lib/model/core-resources";
import { grants, manifests } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { resourceOf, write } from "./app";
import { type Member, nameOf } from "./clusters";
import { createNamespace, fleet, uniqueName } from "./fleet";
import { bindingOf, editorBindings, grantOf, type Subject } from "./team-documents";

const { hub } = fleet;

export async function bind(...bindings: ReturnType<typeof bindingOf>[]) {
  for (const binding of bindings) await write(resourceOf(binding), binding);
}

/** A ServiceAccount of the hub, with these roles for the whole hub. */
export async function createUser(...roles: string[]) {
  const metadata = { namespace: "default", name: uniqueName("user") };
  await write(accounts, { metadata });
  const { status } = await hub.json<{ status: { token: string } }>({
    method: "POST",
    path: `/api/v1/namespaces/default/serviceaccounts/${metadata.name}/token`,
    body: { spec: {} },
  });
  const { token } = status;
  const subject: Subject = { kind: "ServiceAccount", ...metadata };
  await bind(...roles.map((role) => bindingOf(role, subject)));

  /** Resolves to all that it printed, whether or not it failed. */
  async function kubectl(args: string[], input?: object) {
    const flags = ["--kubeconfig", fleet.kubeconfig, "--context", "hub", "--token", token];
    const options = { all: true, reject: false, input: JSON.stringify(input ?? "") };
    return (await execa(fleet.programs.kubectl, [...flags, ...args], options)).all;
  }
  const name = `system:serviceaccount:default:${metadata.name}`;
  return { name, token, subject, kubectl, hub: connect({ ...fleet.access.hub, token }) };
}
export type User = Awaited<ReturnType<typeof createUser>>;

/** A hub namespace with a Grant and an editor. The controllers must be running. */
export async function createTeam(members: Member[], more: object = {}) {
  const [space, editor] = await Promise.all([createNamespace(hub, "team"), createUser()]);
  const setGrant = (members: Member[], more: object = {}) =>
    write(grants, grantOf(space, members.map(nameOf), more));
  await setGrant(members, more);
  await bind(...editorBindings(editor.subject, space));
  await vi.waitUntil(() => isAllowed(editor.hub, { verb: "create", resource: manifests }));
  await vi.waitUntil(async () => (await hub.get(configMaps, GRANT_INDEX)).data?.[space]);
  return { space, editor, setGrant };
}
export type Team = Awaited<ReturnType<typeof createTeam>>;
