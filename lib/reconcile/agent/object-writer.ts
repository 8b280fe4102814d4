import { REPLICAS } from "@/lib/engine/delivery/autoscaling";
import { type Change, changesFieldsOf, driftBetween } from "@/lib/engine/delivery/drift";
import { handedOn, holdsPath, managersOf, tracesOf } from "@/lib/engine/delivery/managed-fields";
import {
  type Claim,
  hasRightOwners,
  isUpToDate,
  marksOn,
  ownersPatch,
  toApply,
} from "@/lib/engine/delivery/ownership";
import { ignoredIn, leavingAlone, type Strategy } from "@/lib/engine/delivery/strategy";
import type { WriteOptions } from "@/lib/kube/client";
import { isKubeError, KubeError } from "@/lib/kube/errors";
import type { Informer } from "@/lib/kube/informer";
import { digest } from "@/lib/model/digest";
import { LABEL } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import type { Path } from "@/lib/model/source";

/** An apply ignores a version when it creates, and no object that exists has this one. */
const ONLY_IF_ABSENT = "1";

export interface Inspection {
  live: AnyObject;
  /** An apply would change neither the object nor who holds its fields. */
  isIntact: boolean;
  change?: Change;
}

/** The requests with which one object is written, under one strategy. */
export class ObjectWriter {
  /** An autoscaler owns the count. */
  leavesReplicas = false;

  constructor(
    private readonly cache: Informer<AnyObject>,
    private readonly strategy: Strategy,
  ) {}

  /** Changes when another writer takes or removes one of our fields, and when we ignore other fields. */
  fingerprint({ metadata }: AnyObject): string {
    const { manager, ignored } = this.strategy;
    return digest([tracesOf(metadata).applied[manager]?.fields, ignored, this.leavesReplicas]);
  }

  /** Undefined if there is such an object. So none is ever taken for Berth's own by a race. */
  async create(claim: Claim): Promise<AnyObject | undefined> {
    const { metadata, ...object } = toApply(undefined, claim);
    const guarded = { ...object, metadata: { ...metadata, resourceVersion: ONLY_IF_ABSENT } };
    try {
      return this.keep(await this.apply(guarded as AnyObject));
    } catch (error) {
      if (isKubeError(error, 409)) return undefined;
      throw error;
    }
  }

  async update(cached: AnyObject, claim: Claim): Promise<AnyObject> {
    // A cache holds too little of an object to tell what is in the fields that are left alone.
    const live = this.leftAlone(cached, claim).length > 0 ? await this.fetch(claim) : cached;
    const applied = this.keep(await this.apply(this.bodyFor(live, claim)));
    // An apply cannot take away a reference that another manager has applied too.
    return hasRightOwners(applied, claim) ? applied : this.setOwners(applied, claim);
  }

  async setOwners(live: AnyObject, claim: Claim): Promise<AnyObject> {
    return this.keep(await this.patch(live, ownersPatch(live, claim)));
  }

  /** Not by an apply, which would take the count away from its autoscaler. */
  async scale(live: AnyObject, replicas: number): Promise<AnyObject> {
    const metadata = { resourceVersion: live.metadata.resourceVersion };
    return this.keep(await this.patch(live, { metadata, spec: { replicas } }));
  }

  /** Asks the server what an apply would change. */
  async inspect(claim: Claim): Promise<Inspection> {
    const { live, repaired } = await this.rehearse(claim);
    const change = driftBetween(live, repaired, claim.manager);
    const holdsAll = this.fingerprint(live) === this.fingerprint(repaired);
    return {
      change,
      isIntact: !change && holdsAll && isUpToDate(live, claim),
      live: this.keep(live),
    };
  }

  /** Whether an apply would change a value that this other manager has set. */
  async overrules(manager: string, claim: Claim): Promise<boolean> {
    const { live, repaired } = await this.rehearse(claim);
    return changesFieldsOf(manager, live, repaired);
  }

  /** Takes over the fields of the manager that the work used before, which nobody would remove otherwise. */
  async inheritFrom(previous: string, claim: Claim): Promise<void> {
    const live = await this.fetch(claim);
    const managedFields = handedOn(live.metadata, previous, claim.manager);
    const { resourceVersion } = live.metadata;
    if (managedFields) await this.patch(live, { metadata: { resourceVersion, managedFields } });
  }

  private async rehearse(claim: Claim): Promise<{ live: AnyObject; repaired: AnyObject }> {
    const live = await this.fetch(claim);
    const repaired = await this.apply(this.bodyFor(live, claim), { dryRun: true, force: true });
    return { live, repaired };
  }

  private leftAlone(live: AnyObject, { object, hash, manager }: Claim): Path[] {
    const isUnchanged = marksOn(live, manager).hash === hash;
    return [
      ...ignoredIn(object, this.strategy, "OnSpokePresent"),
      ...(isUnchanged ? ignoredIn(object, this.strategy, "OnSpokeChange") : []),
      ...(this.leavesReplicas ? [REPLICAS] : []),
    ];
  }

  private bodyFor(live: AnyObject, claim: Claim): AnyObject {
    const paths = this.leftAlone(live, claim);
    if (paths.length === 0) return toApply(live, claim);
    const others = managersOf(live.metadata).filter(
      ({ name, applies }) => !applies || name !== claim.manager,
    );
    const isOthers = (path: Path): boolean =>
      others.some(({ fields }) => holdsPath(fields, live, path));
    const body = toApply(live, {
      ...claim,
      object: leavingAlone(claim.object, paths, live, isOthers),
    });
    // The values that were copied from it must still be the live ones.
    const { resourceVersion } = live.metadata;
    return { ...body, metadata: { ...body.metadata, resourceVersion } };
  }

  private async fetch({ object }: Claim): Promise<AnyObject> {
    const live = await this.cache.client.get(this.cache.resource, object.metadata);
    if (!live) throw new KubeError("It was deleted just now.", 409);
    return live;
  }

  private apply(object: AnyObject, options: WriteOptions = {}): Promise<AnyObject> {
    const { manager, force } = this.strategy;
    // An apply refuses unknown fields in any case.
    const all = { manager, force, strict: false, ...options };
    return this.cache.client.apply(this.cache.resource, object, all);
  }

  private patch({ metadata }: AnyObject, patch: object): Promise<AnyObject> {
    return this.cache.client.mergePatch(this.cache.resource, metadata, patch);
  }

  /** The cache must hold only what its watch would report the end of. */
  private keep(object: AnyObject): AnyObject {
    const isWatched = object.metadata.labels?.[LABEL.delivered] === "true";
    return isWatched ? this.cache.observe(object) : object;
  }
}
