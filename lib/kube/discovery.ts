import type { Resource } from "@/lib/model/object";
import { apiPath, type KubeClient } from "./client";
import { isKubeError } from "./errors";

interface ServedKind {
  name: string;
  kind: string;
  namespaced: boolean;
}

/** Finds where a cluster keeps each kind. */
export class Discovery {
  private readonly versions = new Map<string, Promise<Resource[]>>();

  private readonly underWay = new Set<string>();

  constructor(private readonly client: KubeClient) {}

  /** Undefined only if the cluster says that it does not serve the kind. */
  async find({
    apiVersion,
    kind,
  }: {
    apiVersion: string;
    kind: string;
  }): Promise<Resource | undefined> {
    const pick = (resources: Resource[] = []): Resource | undefined =>
      resources.find((each) => each.kind === kind);
    // A miss asks again, since a CRD may have come since.
    return (
      pick(await this.versions.get(apiVersion)?.catch(() => [])) ??
      pick(await this.read(apiVersion))
    );
  }

  forget(apiVersion: string): void {
    this.versions.delete(apiVersion);
  }

  /** A delivery looks up all its objects at once, and they share one request. */
  private read(apiVersion: string): Promise<Resource[]> {
    const shared = this.underWay.has(apiVersion) && this.versions.get(apiVersion);
    if (shared) return shared;
    this.underWay.add(apiVersion);
    const reading = this.client
      .json<{ resources?: ServedKind[] }>({ path: apiPath(apiVersion) })
      .then(
        ({ resources = [] }) =>
          resources
            .filter(({ name }) => !name.includes("/"))
            .map(({ name, kind, namespaced }) => ({ apiVersion, kind, plural: name, namespaced })),
        (error: unknown) => {
          if (isKubeError(error, 404)) return [];
          throw error;
        },
      )
      .finally(() => this.underWay.delete(apiVersion));
    this.versions.set(apiVersion, reading);
    return reading;
  }
}
