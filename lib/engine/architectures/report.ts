import { groupBy } from "@/lib/model/collections";
import { routeTo } from "@/lib/model/image";
import { ARCHITECTURE_LABEL, POD_LABEL } from "@/lib/model/multiarch";
import { type AnyObject, byKey, byText, keyOf } from "@/lib/model/object";
import type {
  ArchitectureReport,
  FailedImage,
  InspectionScope,
  PodPlacementConfig,
  Registries,
} from "@/lib/model/resources";
import { fieldsOf } from "@/lib/model/workload";
import { type Config, preferencesOf, selects } from "./gate";
import { imagesIn } from "./pod";

const MOST = { gated: 20, failed: 30, namespaces: 2000, imageLength: 300 };

export interface Observed {
  config: PodPlacementConfig;
  registries: Registries;
  nodes: AnyObject[];
  namespaces: AnyObject[];
  gated: AnyObject[];
  /** Each has been through `trimFailedPod`. */
  failed: AnyObject[];
  whyGated(pod: AnyObject): string;
}

export function failureText(image: string, error: string): string {
  return `${image}: ${error}`;
}

/** Keeps of a pod only which image failed, and why. */
export function trimFailedPod({ apiVersion, kind, metadata, spec }: AnyObject): AnyObject {
  const { name, namespace, resourceVersion } = metadata;
  const text = metadata.annotations?.[POD_LABEL.error] ?? "";
  const images = imagesIn(fieldsOf(spec)).map(({ image }) => image);
  const image = images.find((each) => text.startsWith(failureText(each, "")));
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, resourceVersion },
    image: (image ?? images[0] ?? "").slice(0, MOST.imageLength),
    error: text.slice(image ? failureText(image, "").length : 0, 256),
  };
}

/** Of one size at most, however many pods the cluster has. */
export function reportArchitectures(observed: Observed): ArchitectureReport {
  const { config, gated, whyGated } = observed;
  const spec: Config = config.spec ?? {};
  const preferences = preferencesOf(spec).map((each) => `${each.architecture}:${each.weight}`);
  return {
    scope: config.metadata.deletionTimestamp ? undefined : scopeOf(spec, observed),
    conditions: config.status?.conditions ?? [],
    logVerbosity: spec.logVerbosity ?? "Normal",
    fallbackArchitecture: spec.fallbackArchitecture || undefined,
    preferences: preferences.length > 0 ? preferences : undefined,
    gatedCount: gated.length,
    gated: gated
      .toSorted(byText(({ metadata }) => `${metadata.creationTimestamp} ${keyOf(metadata)}`))
      .slice(0, MOST.gated)
      .map((pod) => {
        const { name, namespace = "", creationTimestamp: since = "" } = pod.metadata;
        return { namespace, name, since, why: whyGated(pod) };
      }),
    failed: failedImages(observed),
  };
}

function scopeOf(config: Config, { nodes, namespaces, registries }: Observed): InspectionScope {
  const architectures = new Set(nodes.map(({ metadata }) => metadata.labels?.[ARCHITECTURE_LABEL]));
  const unselected = namespaces
    .filter(({ metadata }) => !selects(config, metadata.labels ?? {}))
    .map(({ metadata }) => metadata.name);
  return {
    nodes: architectures.has(undefined) ? undefined : ([...architectures] as string[]).sort(),
    namespaceSelector: config.namespaceSelector,
    unselected: namespaces.length <= MOST.namespaces ? unselected.sort() : undefined,
    registries,
  };
}

function failedImages({ failed, registries }: Observed): FailedImage[] {
  const inOrder = failed.toSorted(byKey);
  return [...groupBy(inOrder, ({ image }) => String(image))]
    .map(([image, pods]): FailedImage => {
      const skipped = "skipped" in routeTo(image, registries) || undefined;
      return { image, error: String(pods[0].error), pods: pods.length, skipped };
    })
    .sort(byText(({ image, skipped }) => `${Number(Boolean(skipped))}${image}`))
    .slice(0, MOST.failed);
}
