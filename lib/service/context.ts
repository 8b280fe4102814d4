import type { Fleet } from "@/lib/fleet/fleet";
import type { KubeClient } from "@/lib/kube/client";
import type { Helm } from "@/lib/kube/helm/helm";

/** Who asks. Writes go to the hub through `hub`, and so with this user's own rights. */
export interface Caller {
  name: string;
  hub: KubeClient;
}

export interface Context {
  fleet: Fleet;
  helm: Helm;
  caller: Caller;
}
