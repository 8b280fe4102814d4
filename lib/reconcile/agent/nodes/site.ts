import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { installNodeKind } from "@/lib/kube/install";
import type { Kind } from "@/lib/model/kinds/define";
import type { KubeObject, OwnerReference } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";
import type { AgentRuntime } from "../../runtime";
import type { Member } from "../member";

/** A member's node-level objects. A kind that another system installed is `isForeign`, and empty. */
export class NodePolicies {
  readonly groups: Informer<kinds.NodeAssignmentGroup>;
  readonly rules: Informer<kinds.PodAssignmentRule>;
  readonly clusterRules: Informer<kinds.PodAssignmentRule>;
  readonly configs: Informer<kinds.PodPlacementConfig>;

  constructor(client: KubeClient) {
    // Each list installs its kind first. A refusal shows as the cache's failure, and stops no delivery.
    const cacheOf = <T extends KubeObject>(kind: Kind<T>): Informer<T> =>
      new Informer(client, kind, { isForeign: async () => !(await installNodeKind(client, kind)) });
    this.groups = cacheOf(kinds.nodeAssignmentGroups);
    this.rules = cacheOf(kinds.podAssignmentRules);
    this.clusterRules = cacheOf(kinds.clusterPodAssignmentRules);
    this.configs = cacheOf(kinds.podPlacementConfigs);
  }

  get all(): Informer<KubeObject>[] {
    return [
      this.groups,
      this.rules,
      this.clusterRules,
      this.configs,
    ] as unknown as Informer<KubeObject>[];
  }

  /** The kinds that Berth does not carry out here, and why. */
  unserved(): kinds.UnservedKind[] {
    return this.all.flatMap(({ resource: { kind }, isForeign, failure }) => {
      const message = isForeign
        ? "Another system installed this kind, so Berth leaves it alone."
        : failure?.message;
      return message ? [{ kind, message }] : [];
    });
  }
}

/** What each node-level controller is given. */
export interface NodeSite {
  runtime: AgentRuntime;
  /** As `namespace/name`. */
  cluster: string;
  member: Member;
  /** Listed once already. They outlive the controllers, whose listeners should end with the signal. */
  policies: NodePolicies;
  /** For objects that must go when the hub loses its way to the member. */
  owners?: OwnerReference[];
  /** Asks for a new ClusterInventory, soon. */
  report(): void;
}

export interface NodeController {
  /** Its part of the ClusterInventory. */
  findings(): Partial<kinds.ClusterInventory["spec"]>;
  /** Resolves once the member follows the cached policies, or is known not to. Deliveries wait for it. */
  settle?(): Promise<unknown>;
}
