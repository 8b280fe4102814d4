import pLimit from "p-limit";
import { liveCountOf } from "@/lib/engine/delivery/autoscaling";
import { withBlanksFilled, withoutBlanks } from "@/lib/engine/delivery/blanks";
import {
  allRepaired,
  type Change,
  DELETED,
  describeChange,
  driftBetween,
  noticing,
  repairIsDueAt,
} from "@/lib/engine/delivery/drift";
import { failed, progressing, remembering, type State } from "@/lib/engine/delivery/health";
import { inStages } from "@/lib/engine/delivery/lifecycle";
import { cleansItselfUp } from "@/lib/engine/delivery/ownership";
import { asApplied, HELM_MANAGER, releaseOwning } from "@/lib/engine/helm/marks";
import type { ReleaseAt } from "@/lib/kube/helm/helm";
import type { Informer } from "@/lib/kube/informer";
import { remember } from "@/lib/model/collections";
import { type Feed, feedOf, objectIdentity } from "@/lib/model/feed";
import type { Drift } from "@/lib/model/kinds/fields";
import { type AnyObject, keyOf } from "@/lib/model/object";
import type { ReleaseObject } from "@/lib/model/resources";
import { withPlainData } from "@/lib/model/secret-data";
import { withReplicas } from "@/lib/model/workload";
import type { Member } from "../member";
import { PAUSED } from "../object";
import { refusalOf } from "../refusal";
import type { HelmWatches } from "./watches";

export interface Survey {
  /** Of the last revision. */
  objects: AnyObject[];
  revision: number;
  /** Look: helm is at work, or has failed, so the manifest is not what should be there. */
  mode: "Look" | "Notice" | "Repair";
  /** Asked before each repair, since a watch may not yet show that somebody has begun to run helm. */
  isStillDeployed(): Promise<boolean>;
  /** What was reported before a restart. */
  reported: ReleaseObject[];
}

export interface Sighting extends State {
  /** As the manifest has it. */
  object: AnyObject;
  feed: Feed;
  autoscaler?: string;
  drift?: Drift[];
  /** When to look again, whatever the watches say. */
  dueAt?: number;
}

interface Memory {
  /** What the object was when it was last found as the manifest says. */
  verified?: string;
  drift?: Drift[];
}

const RETRY_MS = 5000;

function reportOn(feed: Feed, { reported }: Survey): ReleaseObject | undefined {
  return reported.find((each) => objectIdentity(each) === objectIdentity(feed));
}

/** Judges the objects of one release, and puts back what others change. */
export class ReleaseObjects {
  /** By object identity. */
  private memories = new Map<string, Memory>();

  constructor(
    private readonly member: Member,
    private readonly watches: HelmWatches,
    private readonly at: ReleaseAt,
    private readonly signal: AbortSignal,
  ) {}

  has(identity: string): boolean {
    return this.memories.has(identity);
  }

  async survey(survey: Survey): Promise<Sighting[]> {
    const sightings: Sighting[] = [];
    for (const stage of inStages(survey.objects, ({ kind }) => kind))
      sightings.push(...(await pLimit(8).map(stage, (object) => this.sight(object, survey))));
    const present = new Set(sightings.map(({ feed }) => objectIdentity(feed)));
    this.memories = new Map([...this.memories].filter(([identity]) => present.has(identity)));
    return sightings;
  }

  private async sight(object: AnyObject, survey: Survey): Promise<Sighting> {
    let [feed, memory] = [feedOf(object), {} as Memory];
    try {
      const resource = await this.member.discovery.find(object);
      const dueAt = Date.now() + RETRY_MS;
      if (!resource)
        return {
          ...failed(`The cluster does not serve ${object.kind} in ${object.apiVersion}.`),
          object,
          feed,
          dueAt,
        };

      const wanted = withPlainData(asApplied(object, this.at, resource.namespaced));
      feed = feedOf(wanted);
      const identity = objectIdentity(feed);
      memory = remember(this.memories, identity, () => ({
        drift: reportOn(feed, survey)?.drift,
      }));
      const cache = await this.watches.of(resource, feed.namespace, this.signal);
      return {
        ...(await this.settle(wanted, cache, memory, survey)),
        object,
        feed,
        drift: memory.drift,
      };
    } catch (error) {
      const state = refusalOf(error, withPlainData(object));
      return { ...state, object, feed, drift: memory.drift, dueAt: Date.now() + RETRY_MS };
    }
  }

  private async settle(
    wanted: AnyObject,
    cache: Informer<AnyObject>,
    memory: Memory,
    survey: Survey,
  ): Promise<Omit<Sighting, "object" | "feed">> {
    const { client, autoscalers, causes, endings } = this.member;
    const { resource } = cache;
    const key = keyOf(wanted.metadata);
    const cached = cache.get(key);
    const autoscaler = cached && (await autoscalers.ownerOf(wanted, cached));
    const judged = (live?: AnyObject): State & { autoscaler?: string } => ({
      ...(live ? causes.judge(live) : progressing("It does not exist.")),
      autoscaler,
    });
    const seen = `${survey.revision} ${autoscaler} ${String(cached?.fingerprint)}`;
    if (!cached && cleansItselfUp(wanted)) {
      const ending = remembering(endings.of(wanted.metadata), reportOn(feedOf(wanted), survey));
      // Helm may have yet to create it.
      return survey.mode === "Look" && ending.health === "Unknown" ? judged() : ending;
    }
    if (survey.mode === "Look" || memory.verified === seen) return judged(cached);

    const live = await client.get(resource, wanted.metadata);
    const owner = live && releaseOwning(live);
    if (owner && owner !== keyOf(this.at)) return failed(`The release ${owner} has taken it over.`);
    if (live?.metadata.deletionTimestamp) return judged(live);
    const count = autoscaler && live ? liveCountOf(live) : undefined;
    const filled = live ? withBlanksFilled(wanted, live, HELM_MANAGER) : withoutBlanks(wanted);
    const body = count === undefined ? filled : withReplicas(filled, count);
    // Repairs are made in Helm's name, so that its next upgrade can remove what they set.
    const options = { manager: HELM_MANAGER, force: true };
    const change: Change | undefined = live
      ? driftBetween(
          live,
          await client.apply(resource, body, { ...options, dryRun: true }),
          HELM_MANAGER,
        )
      : DELETED;
    if (!change) {
      memory.verified =
        cached && live?.metadata.resourceVersion === cached.metadata.resourceVersion
          ? seen
          : undefined;
      memory.drift = allRepaired(memory.drift);
      return judged(live && cache.observe(live));
    }

    if (!(await survey.isStillDeployed())) return judged(cached);
    const drift = (memory.drift = noticing(memory.drift, change, Date.now()));
    const waiting = (why: string): State =>
      cached ? judged(cached) : progressing(`${describeChange(change)}. ${why}`);
    if (survey.mode === "Notice") return waiting(PAUSED);
    const dueAt = repairIsDueAt(drift[0]);
    if (dueAt > Date.now())
      return { ...waiting("That keeps happening, so the repair waits."), dueAt };

    const repaired = cache.observe(await client.apply(resource, body, options));
    memory.drift = allRepaired(drift);
    return judged(repaired);
  }
}
