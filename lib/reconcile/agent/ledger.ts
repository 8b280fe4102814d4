import { entryKey } from "@/lib/engine/delivery/ownership";
import { putStatus, remove } from "@/lib/kube/cached-writes";
import { sharedCall } from "@/lib/kube/shared-call";
import { oncePerObject } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import { byText } from "@/lib/model/object";
import {
  type AppliedManifestWork,
  appliedManifestWorks,
  type AppliedResource,
} from "@/lib/model/resources";
import { entriesOf, FIRST_LIST, type Member } from "./member";
import { inventoryName, type Work } from "./work";

const LONGEST_FIRST_LIST = 4096;

function placeOf({ group, version, resource, namespace, name }: AppliedResource): string {
  return [group, version, resource, namespace, name].join(" ");
}

const entriesByKey = oncePerObject(
  (work: AppliedManifestWork) => new Map(entriesOf(work).map((entry) => [entryKey(entry), entry])),
);

/** A work's inventory during one run. A work that is paused or ending gets none if it has none. */
export class Ledger {
  /** By entry key. */
  readonly entries: Map<string, AppliedResource>;

  /** Without a UID until the member has it. */
  stored: AppliedManifestWork;
  private readonly isNew: boolean;

  constructor(
    private readonly member: Member,
    private readonly work: Work,
  ) {
    const { apiVersion, kind } = appliedManifestWorks;
    const { hubHash, name } = work;
    const metadata = { name: inventoryName(hubHash, name) };
    const spec = { hubHash, manifestWorkName: name, agentID: hubHash };
    this.stored = member.inventories.get(metadata.name) ?? { apiVersion, kind, metadata, spec };
    const { uid } = this.stored.metadata;
    this.isNew = !uid;
    const unsaved = member.unsaved.get(metadata.name);
    member.unsaved.delete(metadata.name);
    this.entries =
      uid && unsaved?.uid === uid ? unsaved.entries : new Map(entriesByKey(this.stored));
  }

  /** What this and other inventories have stored about an object. */
  known(place: AppliedResource): AppliedResource[] {
    const key = entryKey(place);
    return this.member.inventories
      .by("entry", key)
      .flatMap((work) => entriesByKey(work).get(key) ?? []);
  }

  /** Resolves once the member has stored all that was set before the call. */
  readonly save = sharedCall(async () => {
    const appliedResources = [...this.entries.values()].sort(byText(placeOf));
    if (!this.stored.metadata.uid) {
      if (this.work.paused || this.work.ending) return;
      this.stored = await this.create(appliedResources);
    }
    if (sameJson(entriesOf(this.stored), appliedResources)) return;
    this.stored = await putStatus(this.member.inventories, this.stored, { appliedResources });
  });

  /**
   * Saves what a run has learnt. After a first run that is only UIDs and hashes, which a restart can
   * work out again. So in a rush of new works, it is left to this work's next run.
   */
  async close(): Promise<void> {
    const { metadata, status } = this.stored;
    const isFirst = metadata.uid && !status && this.isNew;
    const holdsNews = [...this.entries.values()].some(({ ranOnce }) => ranOnce);
    if (!isFirst || holdsNews || !this.work.putOff?.()) return void (await this.save());
    this.member.unsaved.set(metadata.name, { uid: metadata.uid, entries: this.entries });
  }

  /** A creation cannot set a status. A short first list goes into an annotation, which saves a write. */
  private async create(entries: AppliedResource[]): Promise<AppliedManifestWork> {
    const list = JSON.stringify(entries);
    const annotations = list.length <= LONGEST_FIRST_LIST ? { [FIRST_LIST]: list } : undefined;
    const { inventories } = this.member;
    const metadata = { ...this.stored.metadata, annotations };
    // If the cache was behind and there is one, this fails, and the next run knows what it lists.
    return inventories.observe(
      await inventories.client.create(
        inventories.resource,
        { ...this.stored, metadata },
        { strict: false },
      ),
    );
  }

  async remove(): Promise<void> {
    if (this.stored.metadata.uid) await remove(this.member.inventories, this.stored);
  }
}
