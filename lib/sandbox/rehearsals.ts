import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { WorkQueue } from "@/lib/kube/work-queue";
import { troubleOn } from "@/lib/model/rehearsal";
import { managedClusters } from "@/lib/model/resources";
import type { Kubelets } from "./kubelet/kubelets";
import type { Supervisor } from "./supervisor";

/** Stages the trouble that the members' ManagedClusters ask for, until the signal. */
export async function startRehearsals(
  hub: KubeClient,
  members: Map<string, Kubelets>,
  supervisor: Supervisor,
  signal: AbortSignal,
): Promise<void> {
  const clusters = new Informer(hub, managedClusters);
  const restarts = new Map<string, () => unknown>();

  async function stage(name: string): Promise<void> {
    const { away, crashing } = troubleOn(clusters.get(`${name}/${name}`));
    members.get(name)?.crash(crashing);
    const restart = restarts.get(name);
    if (away && !restart) restarts.set(name, await supervisor.kill("kube-apiserver", name));
    if (away || !restart) return;
    restarts.delete(name);
    restart();
  }

  // It fails only while the API server has been killed some other way, and is then tried again.
  const queue = new WorkQueue(stage, { concurrency: 4, signal, onError: () => undefined });
  clusters.onChange((now, before) => {
    const name = (now ?? before)?.metadata.name ?? "";
    if (members.has(name)) queue.add(name);
  });
  await clusters.start(signal);
}
