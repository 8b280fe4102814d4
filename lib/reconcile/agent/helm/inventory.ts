import { entryKey } from "@/lib/engine/delivery/ownership";
import { createOnce, putStatus, remove } from "@/lib/kube/cached-writes";
import type { ReleaseAt } from "@/lib/kube/helm/helm";
import type { Delivery } from "@/lib/model/description";
import { baseName, descriptionName } from "@/lib/model/names";
import { byText, keyOf, parseKey } from "@/lib/model/object";
import { appliedManifestWorks, type AppliedResource } from "@/lib/model/resources";
import { entriesOf, type Member } from "../member";
import { inventoryName } from "../work";

export type Notes = NonNullable<AppliedResource["helm"]>;

function entryAt({ namespace, name }: ReleaseAt): AppliedResource {
  return {
    group: "helm.sh",
    version: "v3",
    resource: "releases",
    kind: "Release",
    namespace,
    name,
  };
}

/** `release` is `namespace/name`. */
export function releaseEntryKey(release: string): string {
  return entryKey(entryAt({ namespace: "", ...parseKey(release) }));
}

/**
 * The releases of one delivery, in an AppliedManifestWork on the member. A release enters it before
 * helm first runs, and leaves it only once it is gone, so no crash loses track of one.
 */
export class ReleaseInventory {
  readonly name: string;
  private readonly work: string;

  constructor(
    private readonly member: Member,
    private readonly hubHash: string,
    { subscription, cluster }: Pick<Delivery, "subscription" | "cluster">,
  ) {
    this.work = descriptionName(baseName(subscription, cluster), 1, "Helm");
    this.name = inventoryName(hubHash, this.work);
  }

  get entries(): AppliedResource[] {
    return entriesOf(this.member.inventories.get(this.name));
  }

  notesOn(at: ReleaseAt): Notes | undefined {
    return this.entries.find((entry) => keyOf(entry) === keyOf(at))?.helm;
  }

  /** By the name of each of this hub's inventories that lists the release. */
  listings(at: ReleaseAt): Map<string, Notes | undefined> {
    const key = entryKey(entryAt(at));
    return new Map(
      this.member.inventories
        .by("entry", key)
        .filter(({ spec }) => spec.hubHash === this.hubHash)
        .map((work) => [
          work.metadata.name,
          entriesOf(work).find((each) => entryKey(each) === key)?.helm,
        ]),
    );
  }

  /** Without notes, the release is struck off. */
  async note(at: ReleaseAt, helm: Notes | undefined): Promise<void> {
    const { inventories } = this.member;
    const others = this.entries.filter((entry) => keyOf(entry) !== keyOf(at));
    const entries = [...others, ...(helm ? [{ ...entryAt(at), helm }] : [])].sort(byText(keyOf));
    if (entries.length === 0) return this.discard();
    const { apiVersion, kind } = appliedManifestWorks;
    const { hubHash, name, work } = this;
    const spec = { hubHash, manifestWorkName: work, agentID: hubHash };
    const stored = await createOnce(inventories, { apiVersion, kind, metadata: { name }, spec });
    await putStatus(inventories, stored, { appliedResources: entries });
  }

  async discard(): Promise<void> {
    const stored = this.member.inventories.get(this.name);
    if (stored) await remove(this.member.inventories, stored);
  }
}
