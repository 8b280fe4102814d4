import semver from "semver";
import { lookupOf, usesSecrets, versionFor } from "@/lib/engine/helm/lookups";
import { objectsIn } from "@/lib/engine/helm/manifest";
import { standIns } from "@/lib/engine/helm/redact";
import type { Rendering } from "@/lib/engine/helm/rendered-diff";
import { wantedRelease } from "@/lib/engine/helm/wanted";
import { readChartSecrets } from "@/lib/kube/helm/chart-secrets";
import {
  asChart,
  type Chart,
  type ChartSecrets,
  type ChartSource,
  pinnedSource,
  releaseOf,
} from "@/lib/model/chart";
import { remember } from "@/lib/model/collections";
import { secrets } from "@/lib/model/core-resources";
import { digest } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, keyOf, parseKey } from "@/lib/model/object";
import { secretRefOf } from "@/lib/model/sealed";
import type { Context } from "./context";

/** Each is a run of helm. */
const MOST_RENDERINGS = 40;

interface Side extends ChartSecrets {
  chart: Chart;
  source: ChartSource;
}

/** Renders charts for one preview. Clusters with the same chart, values and Kubernetes version share one run of helm. */
export class ChartRenderer {
  private readonly renderings = new Map<string, Promise<AnyObject[]>>();
  private readonly lookups = new Map<string, Promise<Omit<Side, "chart">>>();

  constructor(
    private readonly context: Context,
    private readonly state: HubState,
  ) {}

  /** A chart as it is delivered to a cluster, and as it would be. */
  async bothSides(
    cluster: string,
    before?: AnyObject,
    after?: AnyObject,
  ): Promise<[Rendering?, Rendering?]> {
    const old = before && this.asDelivered(cluster, before);
    const next = after && (await this.asPlanned(cluster, after));
    const { skipCRDs, replaceCRDs } = next?.chart.spec ?? { skipCRDs: true };
    const crds = !skipCRDs && (!old || replaceCRDs);
    // Helm never sees a secret value here, so nothing that it prints can hold one.
    return Promise.all([
      old && this.render(cluster, old, standIns(old.values ?? {}), crds),
      next && this.render(cluster, next, standIns(next.values ?? {}, old?.values), crds),
    ]);
  }

  private asDelivered(cluster: string, object: AnyObject): Side {
    const { namespace = "" } = parseKey(cluster);
    const { chart, secrets } = wantedRelease(this.state.secrets, namespace, object);
    return { ...secrets, chart, source: pinnedSource(chart) };
  }

  private async asPlanned(cluster: string, object: AnyObject): Promise<Side> {
    const chart = asChart(object);
    const lookup = lookupOf(chart);
    const stored = this.state.charts.get(keyOf(chart.metadata));
    const found = stored && versionFor(stored, lookup)?.resolved;
    if (found && (secretRefOf(chart) || !usesSecrets(lookup.secrets)))
      return this.asDelivered(cluster, object);

    const side = await remember(this.lookups, digest(lookup), async () => {
      // With the caller's own rights, or a preview could send a stored login to any address.
      const { caller, helm } = this.context;
      const opened = await readChartSecrets(lookup.secrets, (key) =>
        caller.hub.get(secrets, parseKey(key)),
      );
      const version = found ?? (await helm.repositories.resolve(lookup.source, opened.login));
      return { ...opened, source: { ...lookup.source, version } };
    });
    return { ...side, chart };
  }

  private async render(
    cluster: string,
    side: Side,
    hidden: unknown,
    crds?: boolean,
  ): Promise<Rendering> {
    const { chart, source, login } = side;
    const { helm } = this.context;
    const kubeVersion = semver.coerce(
      this.state.clusters.get(cluster)?.status?.k8sVersion,
    )?.version;
    const options = { kubeVersion, crds, unchecked: side.values !== undefined };
    const values = [hidden, chart.values ?? {}];
    const at = releaseOf(chart);
    const objects = remember(this.renderings, digest([source, at, values, options]), async () => {
      if (this.renderings.size >= MOST_RENDERINGS)
        throw new Error(`a preview renders at most ${MOST_RENDERINGS} distinct releases`);
      // A version that was found once may have gone since, which must not bar a change away from it.
      const archive = await helm.repositories.archive(source, login).catch((cause: unknown) => {
        throw new Error(messageOf(cause), { cause });
      });
      return objectsIn(await helm.template(at, { archive, values }, options));
    });
    return { chart, objects: await objects };
  }
}
