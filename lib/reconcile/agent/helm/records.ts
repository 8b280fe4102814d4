import { objectsIn } from "@/lib/engine/helm/manifest";
import { type History, inEffect, type Revision } from "@/lib/engine/helm/next-step";
import { secretDataIn } from "@/lib/engine/helm/redact";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { KEPT_REVISIONS, type ReleaseAt } from "@/lib/kube/helm/helm";
import {
  decodeRevision,
  editRevision,
  revisionSelector,
  type StoredRevision,
} from "@/lib/kube/helm/storage";
import { Informer } from "@/lib/kube/informer";
import { Watch } from "@/lib/kube/watch";
import { type Secret, secrets } from "@/lib/model/core-resources";
import type { AnyObject } from "@/lib/model/object";

/** One revision, read in full. */
export interface Content {
  info: StoredRevision["info"];
  chart?: string;
  chartVersion?: string;
  values: unknown;
  objects: AnyObject[];
}

export interface Recorded extends History {
  last?: Content;
  /** What the chart has lately put into Secrets. */
  secretData: string[];
}

type Edit = (revision: StoredRevision) => StoredRevision;

/** Helm's records of one release, kept current by a watch. */
export class Records {
  private readonly cache: Informer<Secret>;
  private readonly watch: Watch<Secret>;
  private known?: { version?: string; content: Content };
  /** By the UID of a revision's record, which it outlives: a message may still quote a revision that was undone. */
  private readonly secretDataByRecord = new Map<string | undefined, string[]>();

  constructor(
    private readonly client: KubeClient,
    { name, namespace }: ReleaseAt,
    signal: AbortSignal,
    onChange: () => void,
  ) {
    this.cache = new Informer(client, secrets, {
      namespace,
      labelSelector: revisionSelector(name),
      trim: ({ data, ...secret }) => secret,
    });
    this.watch = new Watch(this.cache, onChange, signal);
  }

  /** Of the revisions read so far, hooks included. */
  get secretData(): string[] {
    return [...new Set([...this.secretDataByRecord.values()].flat())];
  }

  async read(): Promise<Recorded> {
    await this.watch.read();
    const all = this.inOrder();
    const latest = all.at(-1);
    if (!latest) return { revisions: [], secretData: this.secretData };
    const { resourceVersion: version, labels } = latest.metadata;
    if (!this.known || this.known.version !== version) {
      const content = await this.contentOf(latest);
      if (!content) return this.readAfresh();
      this.known = { version, content };
    }
    const last = this.known.content;
    await this.learnSecretData(all.slice(-KEPT_REVISIONS));
    const startedAt = Math.max(
      Date.parse(last.info.last_deployed ?? "") || 0,
      Number(labels?.modifiedAt ?? 0) * 1000,
    );
    const { secretData } = this;
    return { revisions: all.map(revisionOf), chart: last.chart, startedAt, last, secretData };
  }

  /** After a run of helm, whose writes the watch may not have brought yet. */
  async readAfresh(): Promise<Recorded> {
    await this.cache.catchUp();
    return this.read();
  }

  /** The objects that the release may have on the cluster. A failure leaves some of each revision. */
  async inEffect(): Promise<AnyObject[]> {
    const contents = await Promise.all(
      thoseInEffect(this.inOrder()).map((each) => this.contentOf(each)),
    );
    return contents.flatMap((content) => content?.objects ?? []);
  }

  async objectsOf(revision: number): Promise<AnyObject[]> {
    const known = this.recordOf(revision);
    return (known && (await this.contentOf(known))?.objects) ?? [];
  }

  /** Fails with 409 if the last revision is no longer what was read. */
  editLast(edit: Edit): Promise<void> {
    return this.editRecord(this.inOrder().at(-1), edit);
  }

  edit(revision: number, edit: Edit): Promise<void> {
    return this.editRecord(this.recordOf(revision), edit);
  }

  private async editRecord(known: Secret | undefined, edit: Edit): Promise<void> {
    const secret = known && (await this.client.get(secrets, known.metadata));
    if (!secret) return;
    const metadata = { ...secret.metadata, resourceVersion: known.metadata.resourceVersion };
    this.cache.observe(await editRevision(this.client, { ...secret, metadata }, edit));
  }

  /** Helm does this on an upgrade, but not when an install is tried again. */
  async dropOld(): Promise<void> {
    for (const old of this.inOrder().slice(0, -KEPT_REVISIONS)) {
      await this.client.delete(secrets, old.metadata);
      this.cache.forget(old);
    }
  }

  private recordOf(revision: number): Secret | undefined {
    return this.cache.all().find((each) => revisionOf(each).number === revision);
  }

  private inOrder(): Secret[] {
    return this.cache.all().sort(byNumber);
  }

  /** An earlier revision counts too: its hook's Secret stays, and later notes can look it up. */
  private async learnSecretData(recent: Secret[]): Promise<void> {
    const known = this.secretDataByRecord;
    for (const record of recent.filter(({ metadata }) => !known.has(metadata.uid)))
      await this.contentOf(record).catch((error: unknown) => {
        if (isKubeError(error)) throw error;
        // Helm, too, passes over an old record that makes no sense.
        known.set(record.metadata.uid, []);
      });
    const former = [...known.keys()].filter(
      (uid) => !recent.some(({ metadata }) => metadata.uid === uid),
    );
    for (const uid of former.slice(0, -KEPT_REVISIONS)) known.delete(uid);
  }

  private async contentOf({ metadata }: Secret): Promise<Content | undefined> {
    const secret = await this.client.get(secrets, metadata);
    if (!secret) return undefined;
    const { info, chart, config, manifest, hooks } = await decodeRevision(secret);
    const objects = objectsIn(manifest);
    if (!this.secretDataByRecord.has(metadata.uid)) {
      const ofHooks = (hooks ?? []).flatMap((hook) => objectsIn(hook.manifest));
      this.secretDataByRecord.set(metadata.uid, secretDataIn([...objects, ...ofHooks]));
    }
    const { name, version } = chart?.metadata ?? {};
    return { info, chart: name, chartVersion: version, values: config, objects };
  }
}

/** What `inEffect` gives, for a release that is not being watched. */
export async function objectsOfRelease(
  client: KubeClient,
  { name, namespace }: ReleaseAt,
): Promise<AnyObject[]> {
  const { items } = await client.list(secrets, {
    namespace,
    labelSelector: revisionSelector(name),
  });
  const revisions = await Promise.all(thoseInEffect(items.sort(byNumber)).map(decodeRevision));
  return revisions.flatMap(({ manifest }) => objectsIn(manifest));
}

function thoseInEffect(inOrder: Secret[]): Secret[] {
  const { length } = inEffect({ revisions: inOrder.map(revisionOf) });
  return inOrder.slice(inOrder.length - length);
}

function byNumber(a: Secret, b: Secret): number {
  return revisionOf(a).number - revisionOf(b).number;
}

function revisionOf({ metadata: { labels = {} } }: Secret): Revision {
  return { number: Number(labels.version), status: labels.status ?? "unknown", labels };
}
