import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { KubeClient } from "@/lib/kube/client";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { scopeWithin } from "@/lib/kube/scope";
import { adminAccess, type ClusterAccess, connect } from "./access";
import { type Site, startControlPlane } from "./control-plane";
import { startEtcd } from "./etcd";
import { claimFolder, type Folder, folderAt } from "./folder";
import { registerMember, REVIEWER, setUpHub } from "./hub";
import { type Kubelets, startKubelets } from "./kubelet/kubelets";
import { lockHolder } from "./lock";
import { memberProfile } from "./members";
import { writePrivateFile } from "./private-file";
import type { Programs } from "./programs/catalog";
import { ensurePrograms } from "./programs/programs";
import { startRehearsals } from "./rehearsals";
import type { Listening } from "./repositories/loopback";
import { mirrorOwnImages, serveOwnImages } from "./repositories/own-images";
import {
  assignPorts,
  clusterSettings,
  type ClusterSettings,
  HUB,
  loadSettings,
  saveSettings,
  type Settings,
} from "./settings";
import { Supervisor } from "./supervisor";

export type { ClusterAccess } from "./access";
export type { ProgramName, Programs } from "./programs/catalog";

export const MOST_MEMBERS = 20;

export interface SandboxOptions {
  dir: string;
  members: number;
  /** The name of a member that joins in Pull mode, if it is new. The caller runs its agent. */
  pull?: string;
  onProgress?: (message: string) => void;
  /** Abandons the start, and stops whatever it has begun. Once started, call `stop`. */
  signal?: AbortSignal;
}

export interface User {
  name: string;
  /** For the hub. */
  token: string;
}

/** How to reach a sandbox. */
export interface SandboxAccess {
  kubeconfig: string;
  programs: Programs;
  hub: ClusterAccess;
  members: ClusterAccess[];
  users: { admin: User; reviewer: User };
}

export interface Sandbox extends SandboxAccess {
  /** No earlier start in this folder has finished. */
  firstStart: boolean;
  /** Resolves if a server dies unasked. The others keep running until `stop`. */
  failed: Promise<Error>;
  /** Kills a cluster's API server. Resolves to the function that starts it again. */
  killApiServer(cluster: string): Promise<() => void>;
  stop(): Promise<void>;
}

/** Starts a hub and its members, with their state in a folder. */
export async function startSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { members, signal, onProgress } = options;
  if (!Number.isInteger(members) || members < 0 || members > MOST_MEMBERS) {
    throw new Error(`A sandbox has 0 to ${MOST_MEMBERS} members, not ${members}.`);
  }
  signal?.throwIfAborted();
  const folder = folderAt(options.dir);
  const release = await claimFolder(folder);
  try {
    await rm(folder.running, { force: true });
    const programs = await ensurePrograms({ signal, onProgress });
    return await new Run(folder, programs, release, options).start();
  } catch (error) {
    await release();
    throw signal?.aborted ? signal.reason : error;
  }
}

/** How to reach the sandbox that some process is running in a folder, if one is ready there. */
export async function findRunningSandbox(dir: string): Promise<SandboxAccess | undefined> {
  const folder = folderAt(dir);
  if (!existsSync(folder.running) || !(await lockHolder(folder.lock))) return undefined;
  return JSON.parse(await readFile(folder.running, "utf8")) as SandboxAccess;
}

/** One sandbox, from its start to its stop. */
class Run {
  private readonly supervisor: Supervisor;
  private readonly clients: KubeClient[] = [];
  private readonly lifetime = scopeWithin();
  private registry?: Listening;
  private halted?: Promise<void>;

  constructor(
    private readonly folder: Folder,
    private readonly programs: Programs,
    private readonly release: () => Promise<void>,
    private readonly options: SandboxOptions,
  ) {
    this.supervisor = new Supervisor(programs, folder.logs);
  }

  async start(): Promise<Sandbox> {
    const { signal } = this.options;
    let cause: unknown;
    // Halting makes every step that is under way fail, and so ends the start.
    const interrupt = (): void => void this.halt();
    signal?.addEventListener("abort", interrupt);
    void this.supervisor.failed.then((error) => (cause = error));
    try {
      signal?.throwIfAborted();
      const sandbox = await this.boot();
      signal?.throwIfAborted();
      if (cause) throw cause;
      return sandbox;
    } catch (error) {
      await this.stop();
      throw cause ?? error;
    } finally {
      signal?.removeEventListener("abort", interrupt);
    }
  }

  private async boot(): Promise<Sandbox> {
    const { folder, supervisor, options } = this;
    const settings = await loadSettings(folder);
    const profiles = Array.from({ length: options.members }, (_, at) => memberProfile(at + 1));
    const hub = clusterSettings(settings, HUB);
    const members = profiles.map(({ name }) => clusterSettings(settings, name));
    const registry = (this.registry = await serveOwnImages(settings.registryPort));
    settings.registryPort = registry.port;
    await assignPorts([hub, ...members]);
    await saveSettings(folder, settings);
    this.announce(settings, members);

    const site = { folder, supervisor, tls: settings.tls };
    await startEtcd(supervisor, folder);
    const hubReady = this.startCluster(site, hub, setUpHub);
    const kubelets = new Map<string, Kubelets>();
    const membersReady = profiles.map(async (profile) => {
      const member = clusterSettings(settings, profile.name);
      const log = join(folder.logs, `${profile.name}-kubelets.log`);
      const { signal } = this.lifetime;
      await this.startCluster(site, member, (to) =>
        Promise.all([
          startKubelets(to, profile, { log, signal }).then((its) =>
            kubelets.set(profile.name, its),
          ),
          mirrorOwnImages(to, registry.url),
        ]),
      );
      const token = member.tokens.deployer ?? "";
      const access = { ...adminAccess(member, site.tls.ca), token };
      await registerMember(await hubReady, profile, access, profile.name === options.pull);
    });
    await Promise.all([hubReady, ...membersReady]);
    await startRehearsals(await hubReady, kubelets, supervisor, this.lifetime.signal);

    const access = await this.publish(hub, members, site.tls.ca);
    await saveSettings(folder, { ...settings, started: true });
    const { failed } = supervisor;
    return {
      ...access,
      firstStart: !settings.started,
      failed,
      killApiServer: (cluster) => supervisor.kill("kube-apiserver", cluster),
      stop: () => this.stop(),
    };
  }

  private announce(settings: Settings, members: ClusterSettings[]): void {
    const { onProgress } = this.options;
    const resting = settings.clusters.filter((at) => at.name !== HUB && !members.includes(at));
    for (const { name } of resting) {
      onProgress?.(`${name} stays off: it keeps its data, and the hub sees it as unreachable`);
    }
    onProgress?.(`Starting a hub and ${members.length} member${members.length === 1 ? "" : "s"}`);
  }

  private async startCluster(
    site: Site,
    cluster: ClusterSettings,
    prepare: (client: KubeClient) => Promise<unknown>,
  ): Promise<KubeClient> {
    const client = connect(adminAccess(cluster, site.tls.ca));
    this.clients.push(client);
    await startControlPlane(site, cluster, client, prepare);
    return client;
  }

  private async publish(
    hubSettings: ClusterSettings,
    memberSettings: ClusterSettings[],
    ca: string,
  ): Promise<SandboxAccess> {
    const { kubeconfig, running } = this.folder;
    const hub = adminAccess(hubSettings, ca);
    const members = memberSettings.map((member) => adminAccess(member, ca));
    const reviewer = { name: REVIEWER, token: hubSettings.tokens.reviewer ?? "" };
    const users = { admin: { name: "admin", token: hub.token }, reviewer };
    const access = { kubeconfig, programs: this.programs, hub, members, users };
    await writePrivateFile(kubeconfig, tokenKubeconfig([hub, ...members, { ...hub, ...reviewer }]));
    await writePrivateFile(running, JSON.stringify(access));
    return access;
  }

  private halt(): Promise<void> {
    this.lifetime.abort();
    return (this.halted ??= Promise.all([
      this.supervisor.stop(),
      ...this.clients.map((client) => client.close()),
    ]).then(() => rm(this.folder.running, { force: true })));
  }

  private async stop(): Promise<void> {
    await this.halt();
    const { registry } = this;
    this.registry = undefined;
    await registry?.close();
    await this.release();
  }
}
