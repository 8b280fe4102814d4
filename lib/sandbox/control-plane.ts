import { join } from "node:path";
import type { KubeClient } from "@/lib/kube/client";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { adminAccess } from "./access";
import type { ServingIdentity } from "./certificates";
import { ETCD_URL } from "./etcd";
import { type Folder, makePrivateFolder } from "./folder";
import { writePrivateFile } from "./private-file";
import { type ClusterSettings, HUB } from "./settings";
import type { Supervisor } from "./supervisor";

/** What the clusters of one sandbox share. */
export interface Site {
  folder: Folder;
  supervisor: Supervisor;
  tls: ServingIdentity;
}

type Files = Record<"ca" | "certificate" | "key" | "signingKey" | "tokens" | "kubeconfig", string>;

/** Nothing runs on the hub, so it has no workload controllers. */
const HUB_CONTROLLERS = [
  "clusterrole-aggregation",
  "garbage-collector",
  "namespace",
  "resourcequota",
  "serviceaccount",
  "serviceaccount-token",
];

/**
 * Two are left out on purpose. The node lifecycle controller would need a heartbeat from every
 * node. The volume binder reclaims a hostPath volume by deleting files on this machine.
 */
const MEMBER_CONTROLLERS = [
  ...HUB_CONTROLLERS,
  "cronjob",
  "daemonset",
  "horizontal-pod-autoscaler",
  "deployment",
  "disruption",
  "endpointslice",
  "job",
  "persistentvolume-protection",
  "persistentvolumeclaim-protection",
  "pod-garbage-collector",
  "replicaset",
  "replicationcontroller",
  "statefulset",
  "taint-eviction",
  "ttl-after-finished",
];

/**
 * Starts the API server, prepares the cluster, then starts its controllers without waiting for
 * them. In that order, because the garbage collector takes half a minute to notice a later CRD.
 */
export async function startControlPlane(
  site: Site,
  cluster: ClusterSettings,
  client: KubeClient,
  prepare: (client: KubeClient) => Promise<unknown>,
): Promise<void> {
  const { supervisor, folder } = site;
  const files = await writeFiles(site, cluster);
  const place = { cluster: cluster.name, cwd: folder.etcd };

  const args = apiServerArgs(cluster, files);
  const apiServer = supervisor.start({ ...place, program: "kube-apiserver", args });
  await supervisor.waitFor(apiServer, () => client.text({ path: "/readyz" }));
  await prepare(client);

  const isHub = cluster.name === HUB;
  const controllers = isHub ? HUB_CONTROLLERS : MEMBER_CONTROLLERS;
  supervisor.start({
    ...place,
    program: "kube-controller-manager",
    args: [
      ...controllerArgs(files),
      `--controllers=${controllers.map((name) => `${name}-controller`).join(",")}`,
      `--service-account-private-key-file=${files.signingKey}`,
      `--root-ca-file=${files.ca}`,
      // There are no metrics, so an autoscaler only keeps to its bounds. It need not take 15 s for that.
      "--horizontal-pod-autoscaler-sync-period=2s",
    ],
  });
  if (!isHub) {
    supervisor.start({ ...place, program: "kube-scheduler", args: controllerArgs(files) });
  }
}

function apiServerArgs({ name, port }: ClusterSettings, files: Files): string[] {
  return [
    `--etcd-servers=${ETCD_URL}`,
    `--etcd-prefix=/${name}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    `--secure-port=${port}`,
    `--tls-cert-file=${files.certificate}`,
    `--tls-private-key-file=${files.key}`,
    "--anonymous-auth=false",
    `--token-auth-file=${files.tokens}`,
    "--authorization-mode=RBAC",
    `--service-account-key-file=${files.signingKey}`,
    `--service-account-signing-key-file=${files.signingKey}`,
    "--service-account-issuer=https://kubernetes.default.svc",
    "--service-cluster-ip-range=10.96.0.0/16",
    // Endpoints may not hold a loopback address.
    "--endpoint-reconciler-type=none",
    "--allow-privileged",
    // Without the node lifecycle controller, nothing would lift a new node's not-ready taint.
    "--disable-admission-plugins=TaintNodesByCondition",
    // Nodes have no such address, so `kubectl logs` fails at once and dials no made-up one.
    "--kubelet-preferred-address-types=ExternalDNS",
    // With this on, a watch that names no version fails on etcd 3.4.
    "--feature-gates=WatchList=false",
    "--enable-priority-and-fairness=false",
    "--profiling=false",
  ];
}

function controllerArgs(files: Files): string[] {
  return [
    `--kubeconfig=${files.kubeconfig}`,
    "--secure-port=0",
    "--leader-elect=false",
    "--kube-api-qps=200",
    "--kube-api-burst=400",
  ];
}

async function writeFiles({ folder, tls }: Site, cluster: ClusterSettings): Promise<Files> {
  const home = join(folder.state, cluster.name);
  await makePrivateFolder(home);
  const write = async (name: string, text: string): Promise<string> => {
    await writePrivateFile(join(home, name), text);
    return join(home, name);
  };
  const access = { ...adminAccess(cluster, tls.ca), token: cluster.tokens.controllers };
  return {
    ca: await write("ca.crt", tls.ca),
    certificate: await write("server.crt", tls.certificate),
    key: await write("server.key", tls.key),
    signingKey: await write("service-accounts.key", cluster.signingKey),
    tokens: await write("tokens.csv", tokenTable(cluster)),
    kubeconfig: await write("kubeconfig", tokenKubeconfig([access])),
  };
}

/** Token, name, UID and groups. The reviewer alone gets its rights from RBAC. */
function tokenTable({ tokens }: ClusterSettings): string {
  const rows = Object.entries(tokens).map(([user, token]) =>
    [token, user, user, user === "reviewer" ? "reviewers" : "system:masters"].join(","),
  );
  return `${rows.join("\n")}\n`;
}
