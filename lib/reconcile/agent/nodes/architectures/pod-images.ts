import {
  commonArchitectures,
  imagesIn,
  pullSecretsOf,
  systemOf,
} from "@/lib/engine/architectures/pod";
import { failureText } from "@/lib/engine/architectures/report";
import { Informer } from "@/lib/kube/informer";
import { Recent } from "@/lib/kube/registry/recent";
import { configMaps, type Secret, secrets } from "@/lib/model/core-resources";
import { REGISTRIES_CONFIG_MAP, registriesIn, routeTo } from "@/lib/model/image";
import { GLOBAL_PULL_SECRET } from "@/lib/model/multiarch";
import { type AnyObject, keyOf, type ObjectName } from "@/lib/model/object";
import { loginsFor } from "@/lib/model/pull-secret";
import type { Registries } from "@/lib/model/resources";
import { fieldsOf } from "@/lib/model/workload";
import type { NodeSite } from "../site";

/** Long enough for the pods of one burst to share a read. */
const SECRET_KEPT_MS = 500;

/** `isFinal`: another try would end the same way. */
export type Outcome = { architectures: string[] } | { error: string; isFinal?: boolean };

/** Finds the architectures that all of a pod's images support, with that pod's own credentials. */
export class PodImages {
  readonly settings: Informer<AnyObject>;
  private readonly secrets = new Recent<Secret | undefined>(64);

  constructor(
    private readonly site: NodeSite,
    private readonly trace: (message: string) => void,
  ) {
    this.settings = new Informer(site.member.client, configMaps, REGISTRIES_CONFIG_MAP);
  }

  /** Undefined while they are not known. No registry is asked then, since it may be one to leave alone. */
  get registries(): Registries | undefined {
    if (!this.settings.loaded) return undefined;
    return registriesIn(fieldsOf(this.settings.get(keyOf(REGISTRIES_CONFIG_MAP))?.data));
  }

  /** Never rejects. */
  async inspect({ metadata, spec }: AnyObject, registries: Registries): Promise<Outcome> {
    const pod = fieldsOf(spec);
    const wanted = [];
    for (const { image, pulledAlways } of imagesIn(pod)) {
      const route = routeTo(image, registries);
      if ("error" in route) return { error: failureText(image, route.error), isFinal: true };
      wanted.push({ image, pulledAlways, ...route });
    }
    const own = pullSecretsOf(pod).map((name) => ({ namespace: metadata.namespace, name }));
    const read = await Promise.all([GLOBAL_PULL_SECRET, ...own].map((at) => this.secret(at)));
    const held = read.filter((secret) => secret !== undefined);

    const results = await Promise.all(
      wanted.map(async ({ image, location, pulledAlways }) => {
        const request = { location, pulledAlways, logins: loginsFor(location, held) };
        const result = await this.site.runtime.fleet.images.inspect(request);
        this.trace(failureText(image, "error" in result ? result.error : result.platforms.join()));
        return "error" in result ? failureText(image, result.error) : result.platforms;
      }),
    );
    const error = results.find((result) => typeof result === "string");
    if (error !== undefined) return { error };
    return { architectures: commonArchitectures(systemOf(pod), results as string[][]) };
  }

  /** One that cannot be read is passed over, as the kubelet does. */
  private secret(at: ObjectName): Promise<Secret | undefined> {
    const read = (): Promise<Secret | undefined> =>
      this.site.member.client.get(secrets, at).catch(() => undefined);
    return this.secrets.get(keyOf(at), () => SECRET_KEPT_MS, read);
  }
}
