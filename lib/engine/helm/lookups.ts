import {
  asChart,
  type Chart,
  CHART_ANNOTATION,
  type ChartSource,
  type SecretNames,
  secretNamesOf,
  sourceOf,
} from "@/lib/model/chart";
import type { Secret } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { describe, feedKey, feedOf } from "@/lib/model/feed";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject, KubeObject } from "@/lib/model/object";
import type { Copied, HelmChart, LookedUp } from "@/lib/model/resources";
import { seal, unseal, type Vault } from "@/lib/model/sealed";
import type { Problem } from "../problem";

/*
 * The engine reads no repository and no user's Secret. A controller does, and notes the answers in
 * the HelmChart's status. Here they are put to use.
 */

/** What must be known before a chart is delivered. */
export interface Lookup {
  source: ChartSource;
  secrets: SecretNames;
}

export function lookupOf(chart: Chart): Lookup {
  return { source: sourceOf(chart.spec), secrets: secretNamesOf(chart) };
}

export function usesSecrets({ pullSecret, valuesFrom }: SecretNames): boolean {
  return Boolean(pullSecret ?? valuesFrom);
}

/** A version stays resolved when the login changes, but a failure says nothing about another login. */
export function versionFor(
  { status }: HelmChart,
  { source, secrets }: Lookup,
): LookedUp | undefined {
  const same = status?.versions?.filter((each) => sameJson(sourceOf(each), source)) ?? [];
  return (
    same.find(({ phase }) => phase === "Found") ??
    same.find(({ pullSecret }) => pullSecret === secrets.pullSecret)
  );
}

export function copyFor({ status }: HelmChart, names: SecretNames): Copied | undefined {
  return status?.secrets?.find(
    ({ pullSecret, valuesFrom }) =>
      pullSecret === names.pullSecret && valuesFrom === names.valuesFrom,
  );
}

/** Why a chart cannot be delivered yet. `assumed`: what has not been looked up counts as found. */
export function obstacleTo(stored: HelmChart, chart: Chart, assumed: boolean): Problem | undefined {
  const feed = feedOf(stored);
  const lookup = lookupOf(chart);
  const problem = (code: Problem["code"], text: string): Problem => ({
    code,
    feed: feedKey(feed),
    message: `${describe(feed)} ${text}.`,
    lookup,
  });
  const version = versionFor(stored, lookup);
  const copy = copyFor(stored, lookup.secrets);
  if (copy?.reason) return problem("SecretUnreadable", `cannot be used: ${copy.reason}`);
  if (version?.phase === "NotFound")
    return problem("ChartNotFound", `was not found: ${version.reason}`);
  if (version && !version.phase)
    return problem("ChartUnknown", `could not be looked up: ${version.reason}`);
  const isAnswered = version && (copy || !usesSecrets(lookup.secrets));
  return isAnswered || assumed ? undefined : problem("AwaitingChart", "is being looked up");
}

const PINS: string[] = [CHART_ANNOTATION.resolved, CHART_ANNOTATION.grant, ANNOTATION.secretRef];

/** Sets the annotations that only Berth writes on a chart. */
export function withPins(chart: AnyObject, pins: Record<string, string | undefined>): AnyObject {
  const { annotations: all = {}, ...metadata } = chart.metadata;
  const annotations = Object.fromEntries([
    ...Object.entries(all).filter(([key]) => !PINS.includes(key)),
    ...PINS.flatMap((key) => (pins[key] ? [[key, pins[key]]] : [])),
  ]) as Record<string, string>;
  const isAnnotated = Object.keys(annotations).length > 0;
  return { ...chart, metadata: isAnnotated ? { ...metadata, annotations } : metadata };
}

export function withVersion(stored: HelmChart, object: AnyObject, secretRef?: string): AnyObject {
  const chart = asChart(object);
  const resolved = versionFor(stored, lookupOf(chart))?.resolved;
  return withPins(object, {
    [CHART_ANNOTATION.resolved]: resolved === chart.spec.version ? undefined : resolved,
    [ANNOTATION.secretRef]: secretRef,
  });
}

/** A chart's login does not follow an override to another server. */
export function withOwnLogin(feed: KubeObject, object: AnyObject): AnyObject {
  const [own, chart] = [asChart(feed), asChart(object)];
  const serverOf = ({ spec }: Chart): string | undefined =>
    `${spec.repo.split("/", 3).join("/")} ${spec.plainHTTP ?? false}`;
  const strays =
    serverOf(own) !== serverOf(chart) &&
    secretNamesOf(own).pullSecret === secretNamesOf(chart).pullSecret;
  const { chartPullSecret, ...spec } = chart.spec;
  return strays ? { ...object, spec } : object;
}

/** A chart after overrides, as one cluster gets it: at an exact version, with its secrets in its hub namespace. */
export function pinChart(
  vault: Vault,
  stored: HelmChart,
  object: AnyObject,
  namespace: string,
): { object: AnyObject; secret?: Secret } | Problem {
  const feed = feedOf(stored);
  const owner = feedKey(feed);
  const sealed = copyFor(stored, secretNamesOf(asChart(object)))?.sealed;
  try {
    const secret = sealed
      ? seal(vault, namespace, owner, unseal(vault, RESERVED_NAMESPACE, owner, sealed))
      : undefined;
    return { object: withVersion(stored, object, secret?.metadata.name), secret };
  } catch (error) {
    const message = `${describe(feed)} cannot be used: ${messageOf(error)}.`;
    return { code: "SecretUnreadable", feed: owner, message };
  }
}
