import { oncePerObject, remember } from "@/lib/model/collections";
import type { Secret } from "@/lib/model/core-resources";
import type { Delivery } from "@/lib/model/description";
import { canonicalJson } from "@/lib/model/digest";
import { describe } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { routeTo } from "@/lib/model/image";
import { GLOBAL_PULL_SECRET } from "@/lib/model/multiarch";
import type { AnyObject, ObjectName } from "@/lib/model/object";
import { loginsFor } from "@/lib/model/pull-secret";
import type { ClusterInventory, InspectionScope } from "@/lib/model/resources";
import { podSpecOf } from "@/lib/model/workload";
import { isSystemNamespace, NAMESPACE_NAME } from "../nodes/admission";
import type { Bound } from "../placement/binding";
import type { Cluster } from "../placement/cluster";
import type { Exclusion } from "../placement/exclusion";
import type { Problem } from "../problem";
import type { Renderer } from "../render";
import { selects } from "./gate";
import { imagesOfWorkload, knownArchitectures } from "./known";
import { architecturesFor, choosesArchitecture, pullSecretsOf, systemOf } from "./pod";
import { type ImageQuestion, questionOf } from "./questions";

export type Misfit = Exclusion & { code: "WrongArchitecture" };

/** What is known of one workload's images. */
interface Support {
  /** Those that all inspected images share. Undefined if none is inspected. */
  architectures?: string[];
  known: { image: string; architectures: string[] }[];
  unanswered: string[];
}

const routingOf = oncePerObject(({ registries }: InspectionScope) => canonicalJson(registries));

/** Undefined for a fleet in which no ClusterPodPlacementConfig is in force, which then pays nothing. */
export function imageFitFor(
  state: HubState,
  renderers: Renderer[],
  deliveries: Map<string, Delivery>,
): ImageFit | undefined {
  const isAsked = state.inventories.by("inspecting", "true").length > 0;
  return isAsked ? new ImageFit(state, renderers, deliveries) : undefined;
}

/** Which clusters can run one Subscription's images. It notes what it had to know as it is asked. */
export class ImageFit {
  /** By name. */
  readonly questions = new Map<string, ImageQuestion>();
  /** By image. */
  private readonly failures = new Map<string, string>();
  private readonly awaited = new Set<string>();
  private readonly supports = new Map<AnyObject, Map<string, Support>>();
  private readonly misfits = new Map<string, Misfit[]>();

  constructor(
    private readonly state: HubState,
    private readonly renderers: Renderer[],
    private readonly deliveries: Map<string, Delivery>,
  ) {}

  /** Why the cluster cannot run the app. A workload whose images would be new there comes first. */
  misfitOn(cluster: Cluster): Misfit | undefined {
    const all = remember(this.misfits, cluster.key, () =>
      this.renderers.flatMap((renderer) => this.check(renderer, cluster) ?? []),
    );
    return all.find(({ isThere }) => !isThere) ?? all[0];
  }

  /** By cluster key. One that is leaving gets nothing more, whatever its nodes. */
  misfitsAmong(bound: Bound[]): Map<string, Misfit | undefined> {
    const staying = bound.filter(({ leaving }) => !leaving);
    return new Map(staying.map(({ cluster }) => [cluster.key, this.misfitOn(cluster)]));
  }

  /** The only ones whose nodes count as room for a workload, which may be another Subscription's. */
  architecturesOn(cluster: Cluster, workload: AnyObject): string[] | undefined {
    if (this.renderers.some((renderer) => renderer.objectOn(cluster) === workload))
      return this.supportOf(workload, cluster)?.architectures;
    const scope = this.state.inventories.get(cluster.key)?.spec.architectures?.scope;
    return scope && knownArchitectures(this.state, workload);
  }

  /** An image goes nowhere new until its registry has answered, or has failed to. */
  waits(): Problem[] {
    return [...this.awaited].map((image) => ({
      code: "AwaitingInspection",
      message: `The image ${image} has not been inspected yet.`,
    }));
  }

  warnings(): Problem[] {
    return [...this.failures].map(([image, error]) => ({
      code: "ImageNotInspected",
      message: `The image ${image} could not be inspected, so it excludes no cluster: ${error}.`,
    }));
  }

  private check(renderer: Renderer, cluster: Cluster): Misfit | undefined {
    const { feed, key } = renderer.found;
    const object = renderer.objectOn(cluster);
    // One DaemonSet for each architecture is a common way to cover them all.
    if (feed.kind === "DaemonSet" && choosesArchitecture(podSpecOf(object))) return undefined;
    const support = this.supportOf(object, cluster);
    const nodes = this.state.inventories.get(cluster.key)?.spec.architectures?.scope?.nodes;
    if (!support) return undefined;

    const delivered = this.deliveries.get(cluster.key)?.objects.get(key)?.object;
    const isThere = (image: string): boolean =>
      delivered !== undefined && imagesOfWorkload(delivered).includes(image);
    for (const image of support.unanswered) if (!isThere(image)) this.awaited.add(image);
    const fits = (architectures: string[]): boolean =>
      nodes?.some((each) => architectures.includes(each)) ?? true;
    if (!nodes?.length || !support.architectures || fits(support.architectures)) return undefined;

    const alone = support.known.filter(({ architectures }) => !fits(architectures));
    const images = alone.length > 0 ? alone : support.known;
    return {
      code: "WrongArchitecture",
      workload: describe(feed),
      images,
      nodes,
      isThere: images.every(({ image }) => isThere(image)),
    };
  }

  private supportOf(object: AnyObject, cluster: Cluster): Support | undefined {
    if (imagesOfWorkload(object).length === 0) return undefined;
    const inventory = this.state.inventories.get(cluster.key);
    const scope = inventory?.spec.architectures?.scope;
    if (!scope || !this.covers(inventory, scope, cluster, object)) return undefined;
    const secrets = this.pullSecretsFor(object, cluster);
    return remember(
      remember(this.supports, object, () => new Map<string, Support>()),
      routingOf(scope) + canonicalJson(secrets),
      () => this.ask(object, scope, secrets),
    );
  }

  /** A namespace that the cluster does not have yet is judged by the labels that it will get. */
  private covers(
    { spec }: ClusterInventory,
    scope: InspectionScope,
    cluster: Cluster,
    { metadata: { namespace: name = "default" } }: AnyObject,
  ): boolean {
    if (isSystemNamespace(name)) return false;
    if (!scope.namespaceSelector) return true;
    if (scope.unselected && spec.namespaces?.includes(name))
      return !scope.unselected.includes(name);
    const labels = this.feedOn(cluster, "Namespace", { name })?.metadata.labels;
    return selects(scope, { ...labels, [NAMESPACE_NAME]: name });
  }

  /** The hub has only those that are among the Subscription's feeds. */
  private pullSecretsFor(object: AnyObject, cluster: Cluster): Secret[] {
    const pod = podSpecOf(object);
    const { namespace } = object.metadata;
    const account = { namespace, name: String(pod.serviceAccountName ?? "default") };
    const named = pullSecretsOf(pod);
    const names =
      named.length > 0
        ? named
        : pullSecretsOf(this.feedOn(cluster, "ServiceAccount", account) ?? {});
    return [GLOBAL_PULL_SECRET, ...names.map((name) => ({ namespace, name }))].flatMap(
      (at) => this.feedOn(cluster, "Secret", at) ?? [],
    );
  }

  private feedOn(cluster: Cluster, kind: string, at: ObjectName): AnyObject | undefined {
    return this.renderers
      .find(
        ({ found: { feed } }) =>
          feed.kind === kind &&
          feed.name === at.name &&
          (feed.namespace || undefined) === at.namespace,
      )
      ?.objectOn(cluster);
  }

  private ask(object: AnyObject, { registries }: InspectionScope, secrets: Secret[]): Support {
    const support: Support = { known: [], unanswered: [] };
    for (const image of imagesOfWorkload(object)) {
      const route = routeTo(image, registries);
      if ("error" in route) {
        if (!route.skipped) this.failures.set(image, route.error);
        continue;
      }
      const { location } = route;
      const logins = loginsFor(location, secrets);
      const question = questionOf(this.state, { image, location, logins });
      this.questions.set(question.name, question);
      const answer = this.state.inspections.get(reserved(question.name))?.spec;
      if (!answer) support.unanswered.push(image);
      else if (!answer.platforms) this.failures.set(image, answer.error ?? "");
      else {
        const architectures = architecturesFor(systemOf(podSpecOf(object)), answer.platforms);
        support.known.push({ image, architectures });
        support.architectures = (support.architectures ?? architectures).filter((each) =>
          architectures.includes(each),
        );
      }
    }
    return support;
  }
}
