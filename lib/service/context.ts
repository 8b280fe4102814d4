import type { Rights } from "@/lib/contract/access";
import type { Fleet } from "@/lib/fleet/fleet";
import type { KubeClient } from "@/lib/kube/client";
import type { Helm } from "@/lib/kube/helm/helm";
import type { Act } from "@/lib/kube/identity";

/** Who asks. Writes go to the hub through `hub`, and so with this user's own rights. */
export interface Caller {
  name: string;
  hub: KubeClient;
  /** Absent where the caches were filled with this user's own credential, so that they hold no more than the user may read. */
  access?: { rights: Rights; may(act: Act): Promise<boolean> };
}

export interface Context {
  /** As much of the hub as the caller may read. Its `hub` is Berth's own client. */
  fleet: Fleet;
  helm: Helm;
  /** Another system runs the hub. `fleet` is never filled, and no rule but "signedIn" is met. */
  isGuest?: boolean;
  caller: Caller;
}

export type RunningHub = Omit<Context, "caller">;
