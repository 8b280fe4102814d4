import { randomBytes } from "node:crypto";
import { inject, vi } from "vitest";
import type { KubeClient } from "@/lib/kube/client";
import { Helm } from "@/lib/kube/helm/helm";
import { namespaces } from "@/lib/model/core-resources";
import { connect } from "@/lib/sandbox/access";
import { tryLock } from "@/lib/sandbox/lock";

/** A worker holds its sandbox for life. Its pool ID would not do, since that changes between files. */
async function claimSandbox() {
  for (const sandbox of inject("sandboxes")) {
    const lock = await tryLock(`${sandbox.kubeconfig}.worker`);
    if ("release" in lock || lock.heldBy === process.pid) return sandbox;
  }
  return undefined;
}

const access = await vi.waitUntil(claimSandbox);

/** This worker's sandbox, which its test files use one after another. `members[0]` is member-1. */
export const fleet = {
  hub: connect(access.hub),
  members: access.members.map(connect),
  /** The hub, as a user who may only view and approve. */
  reviewer: connect({ ...access.hub, token: access.users.reviewer.token }),
  kubeconfig: access.kubeconfig,
  programs: access.programs,
  /** Addresses and tokens. */
  access,
};

export const helm = new Helm(async () => access.programs.helm);

/** A name that no other test, and no earlier run on this sandbox, has used. */
export function uniqueName(prefix = "test") {
  return `${prefix}-${randomBytes(4).toString("hex")}`;
}

/** Resolves to the name of a new namespace. */
export async function createNamespace(client: KubeClient, prefix?: string) {
  const name = uniqueName(prefix);
  await client.create(namespaces, { apiVersion: "v1", kind: "Namespace", metadata: { name } });
  return name;
}
