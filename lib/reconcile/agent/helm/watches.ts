import { tracesOf } from "@/lib/engine/delivery/managed-fields";
import { HELM_LABEL, releaseOwning } from "@/lib/engine/helm/marks";
import { isKubeError } from "@/lib/kube/errors";
import { Informer } from "@/lib/kube/informer";
import { Watch } from "@/lib/kube/watch";
import { remember } from "@/lib/model/collections";
import { digest } from "@/lib/model/digest";
import type { AnyObject, Resource } from "@/lib/model/object";
import type { Member } from "../member";

interface Shared {
  watch: Watch<AnyObject>;
  users: Set<AbortSignal>;
}

/** Watches Helm's objects, of the kinds and in the namespaces that releases use, for as long as they do. */
export class HelmWatches {
  private readonly watches = new Map<string, Shared>();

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
    const { watch, users } = remember(this.watches, key, () => this.start(resource, namespace));
    const end = (): void => {
      watch.end();
      if (this.watches.get(key)?.watch === watch) this.watches.delete(key);
    };
    if (!users.has(user)) {
      users.add(user);
      user.addEventListener("abort", () => users.delete(user) && users.size === 0 && end());
    }
    try {
      return await watch.read();
    } catch (error) {
      if (isKubeError(error, 404)) {
        // Its CRD is gone.
        end();
        this.member.discovery.forget(resource.apiVersion);
      }
      throw error;
    }
  }

  private start(resource: Resource, namespace: string | undefined): Shared {
    const cache = new Informer(this.member.client, resource, {
      namespace,
      labelSelector: Object.entries(HELM_LABEL).flat().join("="),
      peek: ({ metadata }) => tracesOf(metadata),
      trim,
    });
    cache.onChange(this.member.endings.note);
    const tell = (objects: AnyObject[]): void => {
      for (const release of objects.map(releaseOwning)) if (release) this.onChange(release);
    };
    return { watch: new Watch(cache, tell), users: new Set() };
  }
}

function trim(object: AnyObject): AnyObject {
  const { status, metadata, ...content } = object;
  const { data, binaryData, ...kept } = object;
  const fingerprint = digest([content, metadata.uid, metadata.labels, metadata.annotations]);
  return { ...(kept as AnyObject), fingerprint };
}
