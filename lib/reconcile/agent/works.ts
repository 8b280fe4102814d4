import { UPDATE } from "@/lib/engine/delivery/strategy";
import {
  AWAITING_HUB,
  endingStatusOf,
  hasCondition,
  withPruning,
} from "@/lib/engine/works/deletion";
import { manifestsToApply, termsOf } from "@/lib/engine/works/manifests";
import { feedbackRulesFor, isOrphaned } from "@/lib/engine/works/options";
import { overdueAt, workStatusOf } from "@/lib/engine/works/status";
import { putStatus } from "@/lib/kube/cached-writes";
import type { Next } from "@/lib/kube/work-queue";
import { isSecret } from "@/lib/model/feed";
import { WORK_FINALIZER } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { Identifier, ManifestWork } from "@/lib/model/resources";
import { secretRefOf, unsealFeed } from "@/lib/model/sealed";
import { withPlainData } from "@/lib/model/secret-data";
import type { AgentRuntime } from "../runtime";
import { applyWork, nextRun } from "./applier";
import { confirmRemoval } from "./clearance";
import type { Member } from "./member";
import { amongRivals, hashOf } from "./rivals";
import type { WantedObject, Work } from "./work";

interface Site {
  runtime: AgentRuntime;
  member: Member;
  /** As `namespace/name`. */
  cluster: string;
  hubHash: string;
  putOff: Work["putOff"];
}

/** Applies one ManifestWork and reports on it. Throws if it should be tried again. */
export async function reconcileWork(site: Site, key: string): Promise<Next> {
  const { works } = site.runtime.fleet.state;
  const stored = works.get(key);
  // A work that is missing is not an order, and one without the finalizer could go missing unseen.
  if (!stored?.metadata.finalizers?.includes(WORK_FINALIZER)) return undefined;
  if (stored.metadata.deletionTimestamp && !hasCondition(stored, "Deleting")) return undefined;

  await awaitSealed(site, stored);
  const work = workFor(site, stored);
  const report = await applyWork(site.member, work);
  // A work that has changed meanwhile has a run of its own coming.
  if (works.get(key) !== stored) return undefined;
  const clock = { now: Date.now(), degradedMs: site.runtime.settings.degradedMs };
  const status = work.ending
    ? endingStatusOf(stored, report.pruning, clock.now)
    : withPruning(
        { ...stored, status: workStatusOf(stored, report, clock) },
        report.pruning,
        clock.now,
      );
  await putStatus(works, stored, status);

  const deadlines = (status.resourceStatus?.manifests ?? [])
    .map(({ conditions }) => overdueAt(conditions, clock))
    .filter((deadline) => deadline > clock.now);
  return nextRun(work, report, deadlines);
}

/** A sealed Secret is written just before its work, but may be seen just after it. */
async function awaitSealed({ runtime }: Site, work: ManifestWork): Promise<void> {
  const { secrets } = runtime.fleet.state;
  const { namespace = "", deletionTimestamp } = work.metadata;
  const names = work.spec.workload.manifests.flatMap((each) => secretRefOf(each) ?? []);
  if (!deletionTimestamp && names.some((name) => !secrets.get(keyOf({ namespace, name }))))
    await secrets.catchUpIn(namespace);
}

function workFor({ runtime, cluster, hubHash, putOff }: Site, stored: ManifestWork): Work {
  const { state } = runtime.fleet;
  const { name, namespace = "", deletionTimestamp } = stored.metadata;
  const ending = deletionTimestamp !== undefined;
  const { manifests, flaws } = manifestsToApply(stored);
  const tailor = ({ feed, object: written }: WantedObject, at: Identifier): WantedObject => {
    const { strategy, compared, flaw } = termsOf(stored, written, at);
    const isReadWhole = feed.kind === "ConfigMap" && feedbackRulesFor(stored, at).length > 0;
    // A Secret is opened only here, where one that cannot be stops no other manifest.
    const object = isSecret(feed)
      ? withPlainData(unsealFeed(state.secrets, namespace, written))
      : written;
    return { feed, object, strategy, flaw, isReadWhole, hash: hashOf(compared) };
  };
  const wanted = (ending ? [] : manifests).map(({ feed, object }) => ({
    feed,
    object,
    hash: hashOf(object),
    strategy: UPDATE,
  }));
  return {
    ...amongRivals(state, { cluster, hubHash, name }),
    wanted,
    ending,
    paused: isPaused(stored) || isPaused(state.clusters.get(cluster)),
    isIncomplete: !ending && flaws.size > 0,
    clearance: async () =>
      ending || hasCondition(stored, "Pruning")
        ? confirmRemoval(state, namespace, [stored])
        : AWAITING_HUB,
    putOff,
    tailor,
    orphans: (at) => isOrphaned(stored, at),
  };
}
