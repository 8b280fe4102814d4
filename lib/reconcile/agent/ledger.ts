import { entryKey } from "@/lib/engine/delivery/ownership";
import { createOnce, putStatus, remove } from "@/lib/kube/cached-writes";
import { sharedCall } from "@/lib/kube/shared-call";
import { oncePerObject } from "@/lib/model/collections";
import { byText } from "@/lib/model/object";
import {
  type AppliedManifestWork,
  appliedManifestWorks,
  type AppliedResource,
} from "@/lib/model/resources";
import { entriesOf, type Member } from "./member";
import { inventoryName, type Work } from "./work";

const entriesByKey = oncePerObject(
  (work: AppliedManifestWork) => new Map(entriesOf(work).map((entry) => [entryKey(entry), entry])),
);

/** A work's inventory during one run. */
export class Ledger {
  /** By entry key. */
  readonly entries: Map<string, AppliedResource>;

  private constructor(
    private readonly member: Member,
    public stored: AppliedManifestWork,
  ) {
    this.entries = new Map(entriesByKey(stored));
  }

  /** A work that is paused or ending gets no inventory if it has none, and saves nothing then. */
  static async open(member: Member, work: Work): Promise<Ledger> {
    const { apiVersion, kind } = appliedManifestWorks;
    const { hubHash, name } = work;
    const empty = {
      apiVersion,
      kind,
      metadata: { name: inventoryName(hubHash, name) },
      spec: { hubHash, manifestWorkName: name, agentID: hubHash },
    };
    const known = member.inventories.get(empty.metadata.name);
    const isIdle = work.paused || work.ending;
    return new Ledger(
      member,
      known ?? (isIdle ? empty : await createOnce(member.inventories, empty)),
    );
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
    if (!this.stored.metadata.uid) return;
    const order = ({ group, version, resource, namespace, name }: AppliedResource): string =>
      [group, version, resource, namespace, name].join(" ");
    this.stored = await putStatus(this.member.inventories, this.stored, {
      appliedResources: [...this.entries.values()].sort(byText(order)),
    });
  });

  async remove(): Promise<void> {
    if (this.stored.metadata.uid) await remove(this.member.inventories, this.stored);
  }
}
