import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Folder } from "./folder";
import type { Supervisor } from "./supervisor";

/**
 * etcd has no logins, so it listens only on Unix sockets in its private folder. It wants their
 * names to look like `host:port`. They are relative because a socket's path may have only about a
 * hundred characters, so its clients must run in that folder too.
 */
export const ETCD_URL = "unix://clients:0";
const PEER_URL = "unix://peers:0";

export async function startEtcd(supervisor: Supervisor, folder: Folder): Promise<void> {
  // A killed etcd leaves its sockets behind, and the next would take them for being in use.
  for (const url of [ETCD_URL, PEER_URL]) {
    await rm(join(folder.etcd, url.slice("unix://".length)), { force: true });
  }
  supervisor.start({
    program: "etcd",
    cwd: folder.etcd,
    graceMs: 2000,
    args: [
      "--name=sandbox",
      "--data-dir=data",
      `--listen-client-urls=${ETCD_URL}`,
      `--advertise-client-urls=${ETCD_URL}`,
      `--listen-peer-urls=${PEER_URL}`,
      `--initial-advertise-peer-urls=${PEER_URL}`,
      `--initial-cluster=sandbox=${PEER_URL}`,
      "--enable-grpc-gateway=false",
      `--quota-backend-bytes=${8 * 2 ** 30}`,
      // It keeps this many writes in memory, for peers that it does not have.
      "--snapshot-count=5000",
      "--logger=zap",
      "--log-level=error",
    ],
  });
}
