import { writtenPart } from "@/lib/engine/authorship";
import { grantOver } from "@/lib/engine/grants";
import { type Demand, demandFor } from "@/lib/engine/helm/demand";
import { flawOfChart } from "@/lib/engine/helm/flaws";
import { usesSecrets, versionFor } from "@/lib/engine/helm/lookups";
import { chartEdit } from "@/lib/engine/rollout/revision";
import { createOnce, putStatus } from "@/lib/kube/cached-writes";
import { isKubeError } from "@/lib/kube/errors";
import { readChartSecrets } from "@/lib/kube/helm/chart-secrets";
import { NoSuchChart } from "@/lib/kube/helm/download";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { type ChartSecrets, isChart, type SecretNames } from "@/lib/model/chart";
import { uniqueBy } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { canonicalJson, digest, keyedDigest } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { type Feed, feedKey, feedOf } from "@/lib/model/feed";
import { strayingSecret } from "@/lib/model/grant";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type AnyObject, keyOf, type KubeObject } from "@/lib/model/object";
import type { Copied, HelmChart, LookedUp } from "@/lib/model/resources";
import { hubKey, seal } from "@/lib/model/sealed";
import { holdsBack, type Setback, setbackAfter } from "../backoff";
import { queueFor, type Runtime, whenFresh } from "../runtime";
import { NamedSecrets } from "./named-secrets";

const LONGEST_REASON = 1000;

/** Looks charts up in their repositories, and seals the Secrets that they name. Its answers go into their status. */
export class ChartController {
  private readonly queue: WorkQueue;
  private readonly secrets: NamedSecrets;
  /** By chart, then by lookup. */
  private readonly setbacks = new Map<string, Map<string, Setback>>();

  constructor(private readonly runtime: Runtime) {
    const { hub, state } = runtime.fleet;
    this.queue = queueFor(runtime, "charts", (key) => this.reconcile(key), { concurrency: 32 });
    this.secrets = new NamedSecrets(hub, runtime.signal, (key) => this.queue.add(key));
    const enqueue = (chart?: HelmChart): void => chart && this.queue.add(keyOf(chart.metadata));

    state.charts.onChange((now, before) => enqueue(now ?? before));
    state.grants.onChange((now, before) => {
      const { namespace } = (now ?? before)?.metadata ?? {};
      state.charts
        .all()
        .filter(({ metadata }) => metadata.namespace === namespace)
        .forEach(enqueue);
    });
    state.secrets.onChange((now, before) => {
      if (!now && before) state.charts.by("secret", before.metadata.name).forEach(enqueue);
    });
    // An answer that no cluster uses any more is dropped, so asking for it again resolves it afresh.
    state.descriptions.onChange((now, before) => {
      if (!before || now?.metadata.generation === before.metadata.generation) return;
      for (const { feed } of readPart(before)?.objects ?? []) {
        const { versions = [], secrets = [] } =
          (isChart(feed) && state.charts.get(keyOf(feed))?.status) || {};
        if (versions.length > 1 || secrets.length > 0) this.notify(feed);
      }
    });
    whenFresh(runtime, () => state.charts.all().forEach(enqueue));
  }

  /** A plan needs an answer about this chart. */
  notify(chart: Feed): void {
    this.queue.add(keyOf(chart));
  }

  private async reconcile(key: string): Promise<Next> {
    const { fleet } = this.runtime;
    const chart = fleet.state.charts.get(key);
    if (!fleet.fresh) return undefined;
    if (!chart) {
      this.secrets.keepOnly(key, []);
      this.setbacks.delete(key);
      return undefined;
    }
    const flaw = flawOfChart(chart);
    if (flaw) {
      await putStatus(fleet.state.charts, chart, {
        ...chart.status,
        phase: "NotFound",
        reason: flaw,
      });
      return undefined;
    }
    const demands = demandFor(fleet.state, chart);
    const names = uniqueBy(
      demands.map(({ secrets }) => secrets),
      canonicalJson,
    ).filter(usesSecrets);
    this.secrets.keepOnly(
      key,
      names.flatMap(({ pullSecret, valuesFrom }) => [pullSecret, valuesFrom]),
    );

    const secrets = await Promise.all(names.map((each) => this.copy(chart, each)));
    const setbacks = new Map<string, Setback>();
    const versions = await Promise.all(
      uniqueBy(demands, ({ source, secrets }) => canonicalJson([source, secrets.pullSecret])).map(
        (demand) => this.lookUp(chart, demand, setbacks),
      ),
    );
    this.setbacks.set(key, setbacks);

    const [own] = versions;
    await putStatus(fleet.state.charts, chart, {
      phase: own?.phase,
      reason: own?.reason,
      versions: uniqueBy(versions, canonicalJson),
      secrets: secrets.length > 0 ? secrets : undefined,
      observedContent: digest(writtenPart(chart as KubeObject as AnyObject)),
      editedBy: chartEdit(chart),
    });
    const due = Math.min(...[...setbacks.values()].map(({ until }) => until));
    return due < Infinity ? { afterMs: due - Date.now() } : undefined;
  }

  /** What the Secrets hold, or why they cannot be used. A hub that does not answer is no reason. */
  private async open(chart: HelmChart, names: SecretNames): Promise<ChartSecrets | string> {
    const { namespace = "" } = chart.metadata;
    const stray =
      grantOver(this.runtime.fleet.state, namespace) && strayingSecret(namespace, names);
    if (stray) return `under a Grant it reads no Secret of another namespace, such as ${stray}`;
    try {
      return await readChartSecrets(names, (key) => this.secrets.read(keyOf(chart.metadata), key));
    } catch (error) {
      if (isKubeError(error) && !isKubeError(error, 400, 403, 404)) throw error;
      return messageOf(error);
    }
  }

  private async copy(chart: HelmChart, names: SecretNames): Promise<Copied> {
    const vault = this.runtime.fleet.state.secrets;
    const opened = await this.open(chart, names);
    if (typeof opened === "string") return { ...names, reason: opened };
    const valuesHash = opened.values && keyedDigest(hubKey(vault), opened.values);
    const content: ChartSecrets = { ...opened, valuesHash };
    const sealed = seal(vault, RESERVED_NAMESPACE, feedKey(feedOf(chart)), content);
    return { ...names, sealed: (await createOnce(vault, sealed)).metadata.name };
  }

  /** What was found once is never asked again, so every cluster gets the same version. */
  private async lookUp(
    chart: HelmChart,
    demand: Demand,
    setbacks: Map<string, Setback>,
  ): Promise<LookedUp> {
    const { source, secrets, running } = demand;
    const { pullSecret } = secrets;
    const known = versionFor(chart, demand);
    if (known?.phase === "Found") return known;
    const asked = { ...source, pullSecret };
    if (running) return { ...asked, phase: "Found", resolved: running };

    const opened = await this.open(chart, { pullSecret });
    if (typeof opened === "string") return { ...asked, reason: opened };
    const id = canonicalJson(asked);
    const attempt = digest(opened.login ?? null);
    const last = this.setbacks.get(keyOf(chart.metadata))?.get(id);
    if (known && last && holdsBack(last, attempt)) {
      setbacks.set(id, last);
      return known;
    }
    try {
      const resolved = await this.runtime.helm.repositories.resolve(source, opened.login);
      return { ...asked, phase: "Found", resolved };
    } catch (error) {
      setbacks.set(id, setbackAfter(last, attempt, this.runtime.settings.helmRetryMs));
      const phase = error instanceof NoSuchChart ? "NotFound" : undefined;
      return { ...asked, phase, reason: messageOf(error).slice(0, LONGEST_REASON) };
    }
  }
}
