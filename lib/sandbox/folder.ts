import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { tryLock } from "./lock";

/** Where a sandbox keeps what. */
export interface Folder {
  root: string;
  kubeconfig: string;
  logs: string;
  /** Everything that the user has no need to open. */
  state: string;
  lock: string;
  etcd: string;
  /** Ports, keys and tokens. */
  settings: string;
  /** How to reach the sandbox, while it runs. */
  running: string;
}

export function folderAt(dir: string): Folder {
  const root = resolve(dir);
  const state = join(root, "sandbox");
  return {
    root,
    kubeconfig: join(root, "kubeconfig"),
    logs: join(root, "logs"),
    state,
    lock: join(state, "lock"),
    etcd: join(state, "etcd"),
    settings: join(state, "settings.json"),
    running: join(state, "running.json"),
  };
}

/** Makes the folder, and keeps other sandboxes out until the returned function is called. */
export async function claimFolder(folder: Folder): Promise<() => Promise<void>> {
  if (existsSync(folder.kubeconfig) && !existsSync(folder.settings)) {
    throw new Error(
      `The sandbox would overwrite ${folder.kubeconfig}, which it did not write. ` +
        "Move that file, or choose another folder.",
    );
  }
  // A root that exists keeps its mode, since it may be a shared one; what goes into it is private.
  await makePrivateFolder(folder.etcd);
  await makePrivateFolder(folder.logs);
  const lock = await tryLock(folder.lock);
  if ("release" in lock) return lock.release;
  throw new Error(
    `A sandbox is already running in ${folder.root} (process ${lock.heldBy}). ` +
      "Stop it, or choose another folder.",
  );
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}
