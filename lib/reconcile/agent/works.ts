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
import { type Feed, isSecret } from "@/lib/model/feed";
import { WORK_FINALIZER } from "@/lib/model/labels";
import { isPaused } from "@/lib/model/pause";
import type { Identifier, ManifestWork } from "@/lib/model/resources";
import { unsealFeed } from "@/lib/model/sealed";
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

function workFor({ runtime, cluster, hubHash, putOff }: Site, stored: ManifestWork): Work {
  const { state } = runtime.fleet;
  const { name, namespace = "", deletionTimestamp } = stored.metadata;
  const ending = deletionTimestamp !== undefined;
  const { manifests, flaws } = manifestsToApply(stored);
  const written = new Map<Feed, WantedObject["object"]>(
    manifests.map(({ feed, object }) => [feed, object]),
  );
  const tailor = (wanted: WantedObject, at: Identifier): WantedObject => {
    const { strategy, compared, flaw } = termsOf(
      stored,
      written.get(wanted.feed) ?? wanted.object,
      at,
    );
    const isReadWhole = wanted.feed.kind === "ConfigMap" && feedbackRulesFor(stored, at).length > 0;
    return { ...wanted, strategy, flaw, isReadWhole, hash: hashOf(compared) };
  };
  const wanted = (ending ? [] : manifests).map(({ feed, object }) => ({
    feed,
    object: isSecret(feed) ? withPlainData(unsealFeed(state.secrets, namespace, object)) : object,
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
