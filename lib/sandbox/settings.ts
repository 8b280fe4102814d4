import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { type AddressInfo, createServer, type Server } from "node:net";
import { messageOf } from "@/lib/model/errors";
import { createServingIdentity, createSigningKey, type ServingIdentity } from "./certificates";
import type { Folder } from "./folder";
import { writePrivateFile } from "./private-file";

export const HUB = "hub";

export interface ClusterSettings {
  name: string;
  port: number;
  signingKey: string;
  /** By user name. No token works on more than one cluster. */
  tokens: { admin: string; controllers: string; deployer?: string; reviewer?: string };
}

/** What must stay the same from one start to the next for old kubeconfigs to work. */
export interface Settings {
  tls: ServingIdentity;
  /** Every cluster that ever ran here, whether or not it runs now. */
  clusters: ClusterSettings[];
  registryPort?: number;
  /** Whether a start has ever finished. */
  started: boolean;
}

export async function loadSettings(folder: Folder): Promise<Settings> {
  if (!existsSync(folder.settings)) {
    return { tls: await createServingIdentity(), clusters: [], started: false };
  }
  try {
    return JSON.parse(await readFile(folder.settings, "utf8")) as Settings;
  } catch (cause) {
    throw new Error(`Cannot read ${folder.settings}: ${messageOf(cause)}`, { cause });
  }
}

export function saveSettings(folder: Folder, settings: Settings): Promise<void> {
  return writePrivateFile(folder.settings, JSON.stringify(settings, null, 2));
}

/** The settings of one cluster, made up and added on first use. */
export function clusterSettings(settings: Settings, name: string): ClusterSettings {
  const known = settings.clusters.find((cluster) => cluster.name === name);
  if (known) return known;
  const token = (): string => randomBytes(24).toString("hex");
  const guest = name === HUB ? { reviewer: token() } : { deployer: token() };
  const tokens = { admin: token(), controllers: token(), ...guest };
  const added = { name, port: 0, signingKey: createSigningKey(), tokens };
  settings.clusters.push(added);
  return added;
}

/** Leaves each cluster its port where that is free, and gives the others new ones. Port finders hold none. */
export async function assignPorts(clusters: ClusterSettings[]): Promise<void> {
  // Every port is held to the end, and old ones are taken first, so none is handed out twice.
  const kept = await Promise.all(clusters.map(({ port }) => hold(port).catch(() => undefined)));
  const held: Server[] = [];
  for (const [index, cluster] of clusters.entries()) {
    const server = kept[index] ?? (await hold(0));
    cluster.port = (server.address() as AddressInfo).port;
    held.push(server);
  }
  await Promise.all(held.map((server) => once(server.close(), "close")));
}

async function hold(port: number): Promise<Server> {
  // A client of the last run may still be knocking, and an open connection would stall close().
  const server = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}
