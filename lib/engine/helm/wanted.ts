import { asChart, type Chart, type ChartSecrets, pinnedSource, releaseOf } from "@/lib/model/chart";
import { digest } from "@/lib/model/digest";
import { type Feed, feedKey, feedOf } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, keyOf } from "@/lib/model/object";
import { secretRefOf, unseal, type Vault } from "@/lib/model/sealed";
import { termsOn } from "../grants";

const DEFAULT_TIMEOUT_SECONDS = 300;

/** A rendered chart, with its secrets open. */
export interface WantedRelease {
  feed: Feed;
  chart: Chart;
  at: { name: string; namespace: string };
  key: string;
  secrets: ChartSecrets;
  /** Changes whenever an upgrade is due, and gives away no secret data. */
  inputs: string;
  /** What an uninstall must still know when the chart has left the hub. */
  options: {
    timeoutSeconds: number;
    wait?: boolean;
    disableHooks?: boolean;
    prune?: boolean;
    /** Under a Grant: the user as whom helm runs. */
    user?: string;
  };
}

/** `namespace` is the cluster's on the hub. Throws a SealError if the secrets cannot be read. */
export function wantedRelease(vault: Vault, namespace: string, object: AnyObject): WantedRelease {
  const chart = asChart(object);
  const feed = feedOf(chart);
  const sealed = secretRefOf(chart);
  const secrets = (sealed ? unseal(vault, namespace, feedKey(feed), sealed) : {}) as ChartSecrets;
  const { repo, chart: name, version } = pinnedSource(chart);
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, wait, disableHooks } = chart.spec;
  const prune = chart.metadata.annotations?.[ANNOTATION.prune] === "true" || undefined;
  const at = releaseOf(chart);
  const terms = termsOn(chart);
  const user = terms && `berth:grant:${namespace}:${terms.team}`;
  return {
    feed,
    chart,
    at,
    key: keyOf(at),
    secrets,
    inputs: digest([repo, name, version, chart.values ?? {}, secrets.valuesHash ?? null], 32),
    options: { timeoutSeconds, wait, disableHooks, prune, user },
  };
}
