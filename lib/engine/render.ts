import { asChart, isChart, withValues } from "@/lib/model/chart";
import { oncePerObject, remember } from "@/lib/model/collections";
import type { Secret } from "@/lib/model/core-resources";
import type { Delivery, ObjectSources } from "@/lib/model/description";
import { canonicalJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { describe, type Feed, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { withoutServerFields } from "@/lib/model/input-strip";
import { LIMITS } from "@/lib/model/limits";
import { baseName } from "@/lib/model/names";
import type { AnyObject } from "@/lib/model/object";
import type { OverrideRevision } from "@/lib/model/resources";
import { type SealedFeed, sealFeed } from "@/lib/model/sealed";
import { checkSecret } from "@/lib/model/secret-check";
import { withPlainData } from "@/lib/model/secret-data";
import { hasValidReplicas, withReplicas } from "@/lib/model/workload";
import type { FoundFeed } from "./feeds";
import { chartBreach, withTerms } from "./grants";
import { flawOfChart } from "./helm/flaws";
import { obstacleTo, pinChart, withOwnLogin } from "./helm/lookups";
import { applyEntries } from "./overrides/apply";
import { type InForce, overridesFor, type Recorded } from "./overrides/release";
import { patchesOf } from "./overrides/revisions";
import type { Bound } from "./placement/binding";
import type { Cluster } from "./placement/cluster";
import type { Problem } from "./problem";

const NO_OVERRIDES: InForce = { applied: [], passed: [] };

export interface RenderedObject {
  feed: Feed;
  key: string;
  /** As a Description holds it: a Secret is sealed. */
  object: AnyObject;
  /** A Secret's data, for the cluster's hub namespace. */
  secret?: Secret;
  sources: ObjectSources;
}

type Rendering = { object: AnyObject } | { problem: Problem };

/** A feed under one choice of overrides. */
interface Variant {
  rendering: Rendering;
  sources: ObjectSources;
  /** By divided count. */
  results: Map<number | undefined, RenderedObject>;
}

/** Gives one feed's final object for any cluster. Clusters with the same overrides and count share one. */
export class Renderer {
  private readonly inForce: ReturnType<typeof overridesFor>;
  private readonly isOverridden: boolean;
  private readonly variants = new Map<string, Variant>();
  private bound?: Set<string>;

  constructor(
    private readonly state: HubState,
    private readonly subscription: string,
    readonly found: FoundFeed,
    private readonly deliveries: Map<string, Delivery>,
    /** A chart that has not been looked up counts as found. */
    private readonly assumed = true,
  ) {
    this.inForce = overridesFor(state, subscription, found.key);
    this.isOverridden = state.overrideRevisions.by("feed", found.key).length > 0;
  }

  /** Before its replica count is written. Where an override fails, the feed itself. */
  objectOn(cluster: Cluster): AnyObject {
    const rendering = this.isOverridden ? this.variantOn(cluster).rendering : this.found;
    return "object" in rendering ? rendering.object : this.found.object;
  }

  render({ cluster, replicas }: Bound): RenderedObject | Problem {
    const { feed, key } = this.found;
    const { rendering, sources, results } = this.variantOn(cluster);
    if ("problem" in rendering) return { ...rendering.problem, cluster: cluster.name };
    const count = replicas.get(key);
    const known = results.get(count);
    if (known) return known;

    const object = count === undefined ? rendering.object : counted(rendering.object, count);
    const sealed = this.sealedFor(cluster, object);
    if ("code" in sealed) return { ...sealed, cluster: cluster.name };
    const result = { feed, key, sources, object: sealed.object, secret: sealed.secret };
    // Each cluster has its own sealed Secret.
    if (!result.secret) results.set(count, result);
    return result;
  }

  private sealedFor({ namespace }: Cluster, object: AnyObject): SealedFeed | Problem {
    const { stored } = this.found;
    if ("template" in stored) return sealFeed(this.state.secrets, namespace, object);
    const chart = withOwnLogin(stored, object);
    const pinned =
      chartBreach(this.state, asChart(chart)) ??
      obstacleTo(stored, asChart(chart), this.assumed) ??
      pinChart(this.state.secrets, stored, chart, namespace);
    return "code" in pinned ? pinned : { ...pinned, object: withTerms(this.state, pinned.object) };
  }

  /** Undefined for a newly placed object. A Description that is missing for now does not make it one. */
  private recordedOn({ key, namespace }: Cluster): Recorded | undefined {
    const delivery = this.deliveries.get(key);
    const delivered = delivery?.objects.get(this.found.key);
    if (delivered) return delivered;
    const isMissing = delivery
      ? !delivery.whole
      : this.wasBound(key) &&
        this.state.bases.get(`${namespace}/${baseName(this.subscription, key)}`);
    return isMissing ? {} : undefined;
  }

  private wasBound(cluster: string): boolean {
    this.bound ??= new Set(
      this.state.subscriptions.get(this.subscription)?.status?.bindingClusters,
    );
    return this.bound.has(cluster);
  }

  private variantOn(cluster: Cluster): Variant {
    const { applied, passed: others } = this.isOverridden
      ? this.inForce(cluster, this.recordedOn(cluster))
      : NO_OVERRIDES;
    const [overrides, passed] = [namesOf(applied), namesOf(others)];
    return remember(this.variants, overrides || passed ? `${overrides} ${passed}` : "", () => ({
      rendering: patch(this.state, this.found, applied),
      sources: { snapshot: this.found.snapshot.metadata.name, overrides, passed },
      results: new Map(),
    }));
  }
}

/*
 * What is made from an object is kept with that object. So from one plan to the next, a feed and
 * overrides that have not changed are not patched, checked or hashed again.
 */
const withCounts = oncePerObject<AnyObject, Map<number, AnyObject>>(() => new Map());
const withRevisions = oncePerObject<AnyObject, WeakMap<OverrideRevision, AnyObject>>(
  () => new WeakMap(),
);
const patchable = oncePerObject((feed: AnyObject) => (isChart(feed) ? withValues(feed) : feed));
const finished = oncePerObject((object: AnyObject) => withPlainData(withoutServerFields(object)));

function counted(object: AnyObject, count: number): AnyObject {
  return remember(withCounts(object), count, () => withReplicas(object, count));
}

function namesOf(revisions: OverrideRevision[]): string[] | undefined {
  return revisions.length > 0 ? revisions.map(({ metadata }) => metadata.name) : undefined;
}

function patch(
  state: HubState,
  { feed, key, object: original }: FoundFeed,
  revisions: OverrideRevision[],
): Rendering {
  const ownFlaw = flawOf(original);
  let object = patchable(original);
  for (const revision of revisions) {
    const result = applyRevision(state, object, revision, !ownFlaw);
    if ("object" in result) {
      object = result.object;
      continue;
    }
    const { override, sequence } = revision.spec;
    const message = `${describe(override)} cannot be applied to ${describe(feed)}: ${result.message}.`;
    return {
      problem: {
        code: result.code,
        feed: key,
        message,
        override: { ...override, sequence, entry: result.entry },
      },
    };
  }
  const flaw = ownFlaw && flawOf(object);
  if (flaw)
    return {
      problem: {
        code: "InvalidFeed",
        feed: key,
        message: `${describe(feed)} is invalid: ${flaw}.`,
      },
    };
  return { object: finished(object) };
}

/** `blamed`: the feed itself is sound, so a flaw in the result is this revision's doing. */
function applyRevision(
  state: HubState,
  object: AnyObject,
  revision: OverrideRevision,
  blamed: boolean,
): { object: AnyObject } | { code: Problem["code"]; message: string; entry?: number } {
  const known = withRevisions(object).get(revision);
  if (known) return { object: known };
  let result: ReturnType<typeof applyEntries>;
  try {
    result = applyEntries(object, patchesOf(state, revision));
  } catch (error) {
    return { code: "SecretUnreadable", message: messageOf(error) };
  }
  if ("failure" in result) return { code: "OverrideFailed", ...result.failure };
  const flaw = blamed && flawOf(result.object);
  if (flaw) return { code: "OverrideFailed", message: `in the result, ${flaw}` };
  // Whether sealed patches can be read depends on who asks.
  if (!revision.spec.secretRef) withRevisions(object).set(revision, result.object);
  return result;
}

/** What must not reach a member: its refusal would quote a Secret, or the hub could not store it. */
const flawOf = oncePerObject((object: AnyObject): string | undefined => {
  if (!hasValidReplicas(object)) return "spec.replicas must be a whole number, 0 or more";
  if (Buffer.byteLength(canonicalJson(object)) > LIMITS.objectBytes)
    return "the object is over the limit of 1 MiB";
  if (hasRoundedInteger(object))
    return "it holds an integer beyond 2^53, which cannot be kept exact";
  if (isChart(object)) return flawOfChart(asChart(object));
  return isSecret(object) ? checkSecret(object)[0]?.message.replace(/\.$/, "") : undefined;
});

/** Berth's reader refuses such a number, but a Manifest that kubectl wrote has already been through JSON. */
function hasRoundedInteger(value: unknown): boolean {
  if (typeof value === "number")
    return Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value) < 2 ** 64;
  return (
    typeof value === "object" && value !== null && Object.values(value).some(hasRoundedInteger)
  );
}
