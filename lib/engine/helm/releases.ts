import { asChart, isChart, pinnedSource, releaseOf } from "@/lib/model/chart";
import { oncePerObject } from "@/lib/model/collections";
import type { Delivery, Part } from "@/lib/model/description";
import { canonicalJson, digest } from "@/lib/model/digest";
import { type Feed, feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { validLabels } from "@/lib/model/names";
import { keyOf } from "@/lib/model/object";
import { type HelmRelease, helmReleases } from "@/lib/model/resources";
import { ownedBy } from "../delivery/metadata";

/** Clusternet's name, unless that is too long, or two charts would share it. */
export function helmReleaseName({ description, objects }: Part, chart: Feed): string {
  const usual = ({ namespace, name }: Feed): string =>
    `${description.metadata.name}-${namespace}-${name}`;
  const name = usual(chart);
  const isOwn = objects.filter(({ feed }) => usual(feed) === name).length === 1;
  return isOwn && name.length <= 253
    ? name
    : `${name.slice(0, 240).replace(/[.-]+$/, "")}-${digest([chart.namespace, chart.name], 10)}`;
}

/** The HelmRelease that the hub has for a delivered chart. */
export function storedReleaseOf(
  { releases }: Pick<HubState, "releases">,
  { parts }: Delivery,
  chart: Feed,
): HelmRelease | undefined {
  const part = parts.find(({ objects }) => objects.some(({ key }) => key === feedKey(chart)));
  if (!part) return undefined;
  const { namespace } = part.description.metadata;
  return releases.get(keyOf({ namespace, name: helmReleaseName(part, chart) }));
}

/** The objects of a delivered chart, as far as its agent has reported them. */
export function releasedObjects(state: HubState, delivery: Delivery, chart: Feed): Feed[] {
  return storedReleaseOf(state, delivery, chart)?.status?.objects ?? [];
}

/** One for each chart of a Description. They show what is asked and how it stands; agents act on the Description. */
export const helmReleasesFor = oncePerObject((part: Part): HelmRelease[] => {
  const { description, subscription, objects } = part;
  const { namespace, name, uid, labels } = description.metadata;
  return objects
    .filter(({ feed }) => isChart(feed))
    .map(({ feed, object }) => {
      const chart = asChart(object);
      const values = canonicalJson(chart.values ?? {});
      return {
        apiVersion: helmReleases.apiVersion,
        kind: helmReleases.kind,
        metadata: {
          namespace,
          name: helmReleaseName(part, feed),
          labels: validLabels({
            ...labels,
            [LABEL.configKind]: description.kind,
            [LABEL.configName]: name,
            [LABEL.configNamespace]: namespace,
            [LABEL.configUid]: uid,
          }),
          annotations: { [ANNOTATION.subscription]: subscription },
          ownerReferences: ownedBy(description),
        },
        spec: {
          // An override may have removed a field that the hub would then fill in.
          ...(helmReleases.body.parse({ spec: chart.spec }).spec as HelmRelease["spec"]),
          version: pinnedSource(chart).version,
          releaseName: releaseOf(chart).name,
          overrides: values === "{}" ? undefined : Buffer.from(values).toString("base64"),
        },
      };
    });
});
