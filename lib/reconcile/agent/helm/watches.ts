import { tracesOf } from "@/lib/engine/delivery/managed-fields";
import { HELM_LABEL, releaseOwning } from "@/lib/engine/helm/marks";
import { KubeError } from "@/lib/kube/errors";
import { Informer } from "@/lib/kube/informer";
import { remember } from "@/lib/model/collections";
import { digest } from "@/lib/model/digest";
import type { AnyObject, Resource } from "@/lib/model/object";
import type { Member } from "../member";

interface Watch {
  cache: Informer<AnyObject>;
  started: Promise<void>;
  stop: AbortController;
  users: Set<AbortSignal>;
}

/** Watches Helm's objects, of the kinds and in the namespaces that releases use, for as long as they do. */
export class HelmWatches {
  private readonly watches = new Map<string, Watch>();

  constructor(
    private readonly member: Member,
    /** Called with the `namespace/name` of a release. */
    private readonly onChange: (release: string) => void,
  ) {}

  /** Its objects have a `fingerprint` of all but their status, and no `data`. */
  async of(
    resource: Resource,
    namespace: string | undefined,
    user: AbortSignal,
  ): Promise<Informer<AnyObject>> {
    user.throwIfAborted();
    const key = `${resource.apiVersion}/${resource.plural}/${namespace}`;
    const watch = remember(this.watches, key, () => this.start(resource, namespace));
    const end = (): void => {
      watch.stop.abort();
      if (this.watches.get(key) === watch) this.watches.delete(key);
    };
    if (!watch.users.has(user)) {
      watch.users.add(user);
      user.addEventListener(
        "abort",
        () => watch.users.delete(user) && watch.users.size === 0 && end(),
      );
    }
    await watch.started;
    const { failure } = watch.cache;
    if (!failure) return watch.cache;
    if (failure.status === 404) {
      // Its CRD is gone.
      end();
      this.member.discovery.forget(resource.apiVersion);
    }
    throw new KubeError(failure.message, failure.status);
  }

  private start(resource: Resource, namespace: string | undefined): Watch {
    const cache = new Informer(this.member.client, resource, {
      namespace,
      labelSelector: Object.entries(HELM_LABEL).flat().join("="),
      peek: ({ metadata }) => tracesOf(metadata),
      trim,
    });
    const tell = (object?: AnyObject): void => {
      const release = object && releaseOwning(object);
      if (release) this.onChange(release);
    };
    const stop = new AbortController();
    const started = cache.start(stop.signal).then(() => {
      cache.onChange((now, before) => [now, before].forEach(tell));
      cache.onHealthChange(() => cache.all().forEach(tell));
    });
    return { cache, started, stop, users: new Set() };
  }
}

function trim(object: AnyObject): AnyObject {
  const { status, metadata, ...content } = object;
  const { data, binaryData, ...kept } = object;
  const fingerprint = digest([content, metadata.uid, metadata.labels, metadata.annotations]);
  return { ...(kept as AnyObject), fingerprint };
}
