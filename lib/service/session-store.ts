import { randomBytes } from "node:crypto";
import { createOnce } from "@/lib/kube/cached-writes";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { Informer } from "@/lib/kube/informer";
import { namespaces, type Secret, secrets } from "@/lib/model/core-resources";
import { keyOf } from "@/lib/model/object";

/** Not beside the sealed Secrets: whoever reads this one can sign in as anybody. */
export const SESSIONS = { namespace: "berth-system", name: "berth-sessions" };

const ENDED = "ended.";

/**
 * All that replicas share about sessions, in one Secret: the key of their cookies, and those that have
 * been signed out of before their time. Deleting it signs everybody out.
 */
export class SessionStore {
  private readonly cache: Informer<Secret>;

  private constructor(private readonly hub: KubeClient) {
    const fieldSelector = `metadata.name=${SESSIONS.name}`;
    this.cache = new Informer(hub, secrets, { namespace: SESSIONS.namespace, fieldSelector });
  }

  static async start(hub: KubeClient, signal: AbortSignal): Promise<SessionStore> {
    const store = new SessionStore(hub);
    await store.cache.start(signal);
    if (store.cache.failure)
      throw new Error(`Cannot read the Secret ${keyOf(SESSIONS)}: ${store.cache.failure.message}`);
    await store.key();
    return store;
  }

  async key(): Promise<Uint8Array> {
    return Buffer.from((await this.stored()).data?.key ?? "", "base64");
  }

  async hasEnded(id: string): Promise<boolean> {
    return (await this.stored()).data?.[ENDED + id] !== undefined;
  }

  /** `expires` is in seconds. A record is dropped once its cookie would be refused anyway. */
  async end(id: string, expires: number): Promise<void> {
    const overdue = Object.entries((await this.stored()).data ?? {})
      .filter(([key, until]) => key.startsWith(ENDED) && Number(atob(until)) * 1000 < Date.now())
      .map(([key]) => [key, null]);
    const data = { ...Object.fromEntries(overdue), [ENDED + id]: btoa(String(expires)) };
    this.cache.observe(await this.hub.mergePatch(secrets, SESSIONS, { data }));
  }

  private async stored(): Promise<Secret> {
    const known = this.cache.get(keyOf(SESSIONS));
    if (known) return known;
    const data = { key: randomBytes(32).toString("base64") };
    const secret = { apiVersion: "v1", kind: "Secret", metadata: SESSIONS, data };
    return createOnce(this.cache, secret).catch(async (error: unknown) => {
      if (!isKubeError(error, 404)) throw error;
      const metadata = { name: SESSIONS.namespace };
      await this.hub.apply(namespaces, { apiVersion: "v1", kind: "Namespace", metadata });
      return createOnce(this.cache, secret);
    });
  }
}
