import { Helm } from "@/lib/kube/helm/helm";

/** Helm, from wherever the sandbox would get it. Nothing is looked for until a chart needs it. */
export function newHelm(onProgress: (message: string) => void, signal?: AbortSignal): Helm {
  return new Helm(async () => {
    const { ensureHelm } = await import("@/lib/sandbox/programs/programs");
    return ensureHelm({ onProgress, signal });
  });
}
