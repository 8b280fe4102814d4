import { readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { KubeClient } from "@/lib/kube/client";
import { tokenConnection } from "@/lib/kube/connection";
import { namespaces, nodes, secrets } from "@/lib/model/core-resources";
import { LABEL, PUSH_SECRET } from "@/lib/model/labels";
import { managedClusters } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { folderAt } from "@/lib/sandbox/folder";
import { createNamespace, fleet } from "./support/fleet";

const folder = folderAt(dirname(fleet.kubeconfig));

async function askOnce(client, question) {
  try {
    return await question(client);
  } finally {
    await client.close();
  }
}

test.each([
  ["member-1", "eu-west", "prod", "amd64", ["amd64"], "dc91021d-2361-4f6d-a404-7c33b9e01118"],
  [
    "member-2",
    "us-east",
    "prod",
    "mixed",
    ["amd64", "arm64"],
    "5f9da921-0437-4fea-a89d-42aa1ede9b25",
  ],
  ["member-3", "ap-south", "staging", "arm64", ["arm64"], expect.any(String)],
])("%s is registered, and its Secret reaches it", async (name, region, env, arch, chips, id) => {
  const identity = { [LABEL.clusterId]: id, [LABEL.clusterName]: name };
  const traits = { env, "topology.kubernetes.io/region": region, "kubernetes.io/arch": arch };
  expect((await fleet.hub.get(namespaces, { name })).metadata.labels).toMatchObject(identity);
  expect(await fleet.hub.get(managedClusters, { name, namespace: name })).toMatchObject({
    metadata: {
      labels: { ...identity, ...traits },
      annotations: { "berth.dev/simulated": "kubelets" },
    },
    spec: { clusterId: id, syncMode: "Push" },
  });

  const { data } = await fleet.hub.get(secrets, { name: PUSH_SECRET, namespace: name });
  const [server, token, ca] = ["apiserver-advertise-url", "token", "ca.crt"].map((key) =>
    atob(data[key]),
  );
  const { items } = await askOnce(connect({ name, server, token, ca }), (to) => to.list(nodes));
  expect(items[0].metadata.name).toBe(`${name}-node-1`);
  expect([...new Set(items.map((node) => node.status.nodeInfo.architecture))]).toEqual(chips);
});

test("clusters that share an etcd share no objects", async () => {
  const name = await createNamespace(fleet.members[0]);
  expect(await fleet.members[1].get(namespaces, { name })).toBeUndefined();
  expect(await fleet.hub.get(namespaces, { name })).toBeUndefined();
  await fleet.members[0].delete(namespaces, { name });
});

test("kubectl and helm work with the kubeconfig", async () => {
  const env = { KUBECONFIG: fleet.kubeconfig, KUBECACHEDIR: join(folder.state, "kubectl") };
  const kubectl = async (...args) => (await execa(fleet.programs.kubectl, args, { env })).stdout;
  expect(await kubectl("get", "mcls", "--all-namespaces")).toContain("member-3");
  expect(await kubectl("--context=member-2", "get", "nodes")).toMatch(/member-2-node-6 +Ready/);
  expect(await kubectl("--context=reviewer", "auth", "whoami")).toMatch(/Username +reviewer/);

  const args = ["list", "--kube-context=member-1", "--namespace=kube-public", "--output=json"];
  expect((await execa(fleet.programs.helm, args, { env })).stdout).toBe("[]");
});

describe("access", () => {
  const { hub, members } = fleet.access;
  const askVersion = (client) => askOnce(client, () => client.json({ path: "/version" }));

  test("the reviewer may look, but neither edit nor read Secrets", async () => {
    const at = { name: "member-1", namespace: "member-1" };
    expect(await fleet.reviewer.get(managedClusters, at)).toMatchObject({ metadata: at });
    const forbidden = { status: 403 };
    await expect(fleet.reviewer.mergePatch(managedClusters, at, {})).rejects.toMatchObject(
      forbidden,
    );
    await expect(fleet.reviewer.list(secrets, at)).rejects.toMatchObject(forbidden);
  });

  test("an API server answers nothing without its own token", async () => {
    const credentials = async () => ({ headers: {}, tls: { ca: hub.ca } });
    const anonymous = new KubeClient({ server: hub.server, credentials });
    await expect(askVersion(anonymous)).rejects.toMatchObject({ status: 401 });
    const neighbour = connect({ ...hub, token: members[0].token });
    await expect(askVersion(neighbour)).rejects.toMatchObject({ status: 401 });
  });

  test("a client without the authority's certificate does not trust the server", async () => {
    const client = new KubeClient(tokenConnection(hub.server, hub.token));
    await expect(askVersion(client)).rejects.toThrow(/certificate/);
  });

  test("only the owner can read state, logs and tokens", async () => {
    const mode = async (path) => ((await stat(path)).mode & 0o777).toString(8);
    for (const path of [folder.state, folder.logs, folder.etcd])
      expect(await mode(path)).toBe("700");
    for (const path of [folder.kubeconfig, folder.settings, folder.running]) {
      expect(await mode(path)).toBe("600");
    }
  });

  test("etcd listens in its private folder", async () => {
    const entries = await readdir(folder.etcd, { withFileTypes: true });
    const sockets = entries.filter((entry) => entry.isSocket()).map((entry) => entry.name);
    expect(sockets).toEqual(["clients:0", "peers:0"]);
  });
});
