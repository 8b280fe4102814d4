import { failed, severity, type State, worst } from "@/lib/engine/delivery/health";
import { isInstalledBy, REVISION_LABEL } from "@/lib/engine/helm/next-step";
import type { Redactor } from "@/lib/engine/helm/redact";
import { helmReleasesFor, storedReleaseOf } from "@/lib/engine/helm/releases";
import type { AgentCaches } from "@/lib/fleet/fleet";
import { putStatus } from "@/lib/kube/cached-writes";
import { isKubeError } from "@/lib/kube/errors";
import type { Delivery } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { describe, type Feed } from "@/lib/model/feed";
import type { HelmRelease, ReleaseObject, ReleaseStatus } from "@/lib/model/resources";
import { SealError } from "@/lib/model/sealed";
import type { Sighting } from "./objects";
import type { Recorded } from "./records";

/** These keep a HelmRelease within its size limit, whatever a chart renders. */
const MOST = { objects: 300, notes: 16_000, message: 500 };

/** Without a state, the release is deployed as wanted. */
export interface Verdict {
  state?: State;
  /** In place of Helm's own, which says "deployed" of a release that an upgrade failed to change. */
  phase?: string;
  dueAt?: number;
}

/** How a chart stands on a member. It gives away no secret data. */
export interface Standing extends State {
  /** The release is deployed as wanted, though its objects may not be ready. */
  applied: boolean;
  /** Berth did not install it, and so never uninstalls it. */
  preexisting?: true;
  status: ReleaseStatus & { phase: string };
  dueAt?: number;
}

interface Facts {
  recorded: Recorded;
  sightings: Sighting[];
  verdict: Verdict;
  redactor: Redactor;
  inputs: string;
  hub: string;
}

const RETRY_MS = 15_000;

/** The member refuses to show Helm's records, or they make no sense. No answer at all is thrown on. */
export function unreadable(error: unknown): Standing {
  if (isKubeError(error, 0, 409) || error instanceof SealError) throw error;
  const message = `Its release cannot be read: ${messageOf(error)}`;
  const status = { phase: "unknown", notes: message };
  return { ...failed(message), applied: false, status, dueAt: Date.now() + RETRY_MS };
}

export function standingOf({
  recorded,
  sightings,
  verdict,
  redactor,
  inputs,
  hub,
}: Facts): Standing {
  const last = recorded.revisions.at(-1);
  const { info, chartVersion } = recorded.last ?? {};
  const objects = sightings.map((sighting) => objectOf(sighting, redactor));
  const ofObjects = worst(
    objects.map(({ health, message, ...feed }) => ({
      health,
      message: `${describe(feed)}: ${message}`,
    })),
  );
  const { state } = verdict;
  // While helm waits for its objects, they tell what for.
  const cause = state?.health === "Progressing" && ofObjects.message ? ` ${ofObjects.message}` : "";
  const overall = state
    ? { health: state.health, message: redactor.text(state.message) + cause }
    : ofObjects;

  const isWanted = last?.labels[REVISION_LABEL.inputs] === inputs;
  const notes =
    state?.health === "Failed" ? overall.message : isWanted && redactor.text(info?.notes ?? "");
  const own = state && last?.status === "deployed" ? "pending-upgrade" : last?.status;
  const shown =
    objects.length > MOST.objects
      ? objects.toSorted((a, b) => severity(b.health) - severity(a.health))
      : objects;
  return {
    ...overall,
    applied: !state,
    preexisting: (last && !isInstalledBy(hub, recorded)) || undefined,
    dueAt: Math.min(...[verdict, ...sightings].map(({ dueAt = Infinity }) => dueAt)),
    status: {
      phase: verdict.phase ?? own ?? "pending-install",
      version: last?.number,
      chartVersion,
      firstDeployed: info?.first_deployed,
      lastDeployed: info?.last_deployed,
      description: redactor.text(info?.description ?? "").slice(0, MOST.message) || undefined,
      notes: notes ? notes.slice(0, MOST.notes) : undefined,
      objects: last && shown.slice(0, MOST.objects),
      objectCount: last && objects.length,
    },
  };
}

function objectOf(
  { feed, health, message, autoscaler, drift }: Sighting,
  redactor: Redactor,
): ReleaseObject {
  return {
    ...feed,
    name: redactor.name(feed.name),
    namespace: feed.namespace && redactor.name(feed.namespace),
    health,
    message: redactor.text(message).slice(0, MOST.message) || undefined,
    autoscaler: autoscaler && redactor.name(autoscaler),
    drift: drift?.map((each) => ({
      ...each,
      fields: each.fields?.map((field) => redactor.name(field)),
    })),
  };
}

/** Whether the hub has brought a HelmRelease up to date. */
function isCurrent(stored: HelmRelease, { parts }: Delivery): boolean {
  const planned = parts
    .flatMap(helmReleasesFor)
    .find(({ metadata }) => metadata.name === stored.metadata.name);
  return sameJson(stored.spec, planned?.spec);
}

export function reportedOn(
  state: AgentCaches,
  delivery: Delivery,
  chart: Feed,
): ReleaseStatus | undefined {
  return storedReleaseOf(state, delivery, chart)?.status;
}

/** A HelmRelease that is missing or behind brings another run when it is written. */
export async function writeReleaseStatuses(
  state: AgentCaches,
  delivery: Delivery,
  standings: Map<string, Standing>,
): Promise<void> {
  for (const { key, feed } of delivery.objects.values()) {
    const status = standings.get(key)?.status;
    const stored = status && storedReleaseOf(state, delivery, feed);
    if (stored && isCurrent(stored, delivery))
      await putStatus(state.releases, stored, {
        ...status,
        observedGeneration: stored.metadata.generation,
      });
  }
}
