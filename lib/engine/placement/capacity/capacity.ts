import { memoized, oncePerObject, sum } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { describe, feedKey, identityOfShared, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, byText } from "@/lib/model/object";
import type { Description } from "@/lib/model/resources";
import { isDivisible, replicasOf } from "@/lib/model/workload";
import type { ImageFit } from "../../architectures/fit";
import { NO_REPLICAS, type Replicas } from "../binding";
import type { Cluster } from "../cluster";
import { Admission, type OwnFeed } from "./admitted";
import type { Needs } from "./needs";
import { afterDraining, afterScheduling, type Node, roomOn, standInFor } from "./nodes";

/** A cluster's nodes, less what has been promised and is not scheduled yet. */
export interface Outlook {
  nodes: Node[];
  promised: number;
  /** Each of those has found a node, and none depends on where its workload runs already. */
  allFit: boolean;
}

interface Claim {
  subscription?: string;
  identity: string;
  object: AnyObject;
  replicas: number;
}

const claimsIn = oncePerObject((description: Description): Claim[] => {
  const { subscription, objects = [] } = readPart(description) ?? {};
  return objects.flatMap(({ feed, object }) => {
    const replicas = replicasOf(object);
    return replicas ? [{ subscription, identity: identityOfShared(feed), object, replicas }] : [];
  });
});

/**
 * Counts room for one Subscription. A replica is promised from the moment that a Description holds
 * it until the inventory shows its pod on a node, so no two plans are given the same room, and none
 * is counted twice however late the inventory is.
 */
export class Capacity {
  private readonly workloads: Map<string, OwnFeed & { identity: string }>;
  private readonly admission: Admission;

  constructor(
    private readonly state: HubState,
    private readonly subscription: string,
    feeds: OwnFeed[],
    images?: ImageFit,
  ) {
    this.admission = new Admission(state, subscription, feeds, images);
    this.workloads = new Map(
      feeds
        .filter(({ feed }) => isDivisible(feed))
        .map((each) => [feedKey(each.feed), { ...each, identity: objectIdentity(each.feed) }]),
    );
  }

  /**
   * How many more replicas of a feed fit, beside the Subscription's `own`. Unknown room is none.
   * The workload's pods beyond `own` count as room, since more replicas would simply keep them.
   */
  room(cluster: Cluster, feed: string, own: Replicas): number {
    const workload = this.workloads.get(feed);
    const nodes = this.outlook(cluster, own)?.nodes;
    if (!workload || !nodes) return 0;
    const counted = own.get(feed) ?? 0;
    const surplus = Math.max(0, this.scheduled(cluster, workload.identity) - counted);
    return (
      surplus +
      roomOn(nodes, this.admission.needsOn(cluster, workload.objectOn(cluster)), counted + surplus)
    );
  }

  /**
   * Whether all that a settled hub promises surely fits a cluster, this Subscription's own replicas
   * included. All plans share the answer, so this is quicker than `room`.
   */
  holdsAllPromised(cluster: Cluster): boolean {
    return !this.admission.mayNarrow(cluster) && holdsAll(this.state)(cluster);
  }

  titleOf(feed: string): string {
    const workload = this.workloads.get(feed);
    return workload ? describe(workload.feed) : feed;
  }

  needs(cluster: Cluster, feed: string): Needs | undefined {
    const object = this.workloads.get(feed)?.objectOn(cluster);
    return object && this.admission.needsOn(cluster, object);
  }

  /** Undefined for a cluster that has reported neither nodes nor a size. */
  outlook(cluster: Cluster, own: Replicas): Outlook | undefined {
    const inventory = this.state.inventories.get(cluster.key);
    const reported = inventory ? this.admission.nodesOn(cluster, inventory) : standInFor(cluster);
    if (!reported) return undefined;
    const descriptions = this.state.descriptions.by("load", cluster.key);
    if (descriptions.length + own.size === 0) return { nodes: reported, promised: 0, allFit: true };
    return this.afterClaims(cluster, reported, this.claims(cluster, descriptions, own));
  }

  private afterClaims(cluster: Cluster, reported: Node[], claims: Claim[]): Outlook {
    const promises = claims
      .filter(({ identity, replicas }) => replicas > this.scheduled(cluster, identity))
      .map(({ identity, object, replicas }) => {
        const needs = this.admission.needsOn(cluster, object);
        const pending = replicas - this.scheduled(cluster, identity);
        return { needs, pending, alone: roomOn(reported, needs, 0) };
      });
    let nodes = reported;
    let allFit = true;
    // Those with the fewest places go first. One that others have crowded out was promised its
    // resources all the same, under some other packing.
    for (const { needs, pending, alone } of promises.sort((a, b) => a.alone - b.alone)) {
      const room = nodes === reported ? alone : roomOn(nodes, needs, 0);
      const crowdedOut = Math.min(pending, alone) - room;
      allFit &&= room >= pending && needs.onePer === undefined;
      nodes = afterScheduling(nodes, needs, pending);
      if (crowdedOut > 0) nodes = afterDraining(nodes, needs, crowdedOut);
    }
    return { nodes, promised: sum(promises.map(({ pending }) => pending)), allFit };
  }

  private scheduled({ key }: Cluster, identity: string): number {
    return this.state.inventories.get(key)?.spec.scheduled?.[identity] ?? 0;
  }

  private claims(cluster: Cluster, descriptions: Description[], own: Replicas): Claim[] {
    const claims = new Map<string, Claim>();
    for (const description of descriptions)
      for (const claim of claimsIn(description)) {
        // Subscriptions that share a workload promise it once.
        const isLargest = claim.replicas >= (claims.get(claim.identity)?.replicas ?? 0);
        if (isLargest && claim.subscription !== this.subscription)
          claims.set(claim.identity, claim);
      }
    for (const [feed, { identity, objectOn }] of this.workloads) {
      const replicas = own.get(feed);
      if (replicas) claims.set(identity, { identity, object: objectOn(cluster), replicas });
    }
    return [...claims.values()].sort(byText(({ identity }) => identity));
  }
}

const holdsAll = memoized((settled: HubState) => {
  const nobodys = new Capacity(settled, "", []);
  return memoized((cluster: Cluster) => nobodys.outlook(cluster, NO_REPLICAS)?.allFit ?? false);
});
