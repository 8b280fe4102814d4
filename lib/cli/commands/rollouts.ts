import type { Named } from "@/lib/contract/common";
import type { RolloutDetail, RolloutVerb } from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";
import type { Context } from "@/lib/service/context";
import { compareRevisions } from "@/lib/service/revisions";
import { actOnRollout, decideGate } from "@/lib/service/rollout-actions";
import { getRollout } from "@/lib/service/rollouts";
import { onceAgreed, show } from "../confirm";
import { EXIT, type Exit, UsageError } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { loadContext, ONE_PAGE, withHub } from "../hub";
import { clusterAmong, policyNamed } from "../object-names";
import { paragraphs } from "../output/layout";
import { comparisonLines, rolloutLines } from "../output/rollouts";
import { type Line, print, printJson } from "../output/terminal";

interface OrderFlags extends ConfirmFlags {
  reason?: string;
  revision?: number;
  cluster?: string | string[];
}

type Verb = RolloutVerb | "Approved" | "Rejected";

const QUESTIONS: Record<Verb, string> = {
  Pause: "Pause this rollout?",
  Resume: "Resume this rollout?",
  Abort: "Abort this rollout?",
  Skip: "Skip the cluster?",
  Approved: "Approve this stage?",
  Rejected: "Reject this revision?",
};

export const abort = (flags: OrderFlags, names: string[]): Promise<Exit> =>
  order("Abort", flags, names);
export const skip = (flags: OrderFlags, names: string[]): Promise<Exit> =>
  order("Skip", flags, names);

export function namesPolicy(names: string[]): boolean {
  return names.some((name) => policyNamed(name, "default"));
}

/** Shows a rollout, asks if on a terminal, and gives the order for the revision that it showed. */
export function order(verb: Verb, flags: OrderFlags, names: string[]): Promise<Exit> {
  if (names.length > 1) throw new UsageError("Name a RolloutPolicy on its own.");
  if (flags.cluster && verb !== "Skip")
    throw new UsageError("A gate opens for its whole stage, so it takes no --cluster.");
  return withHub(flags, async ({ client, namespace }) => {
    const policy = policyNamed(names[0] ?? "", namespace);
    if (!policy) throw new UsageError(`"${names[0]}" is not a RolloutPolicy, such as rp/shop.`);
    let context = await loadContext(client);
    const rollout = getRollout(context, { ...policy, ...ONE_PAGE });
    const isDecision = verb === "Approved" || verb === "Rejected";
    if (isDecision && rollout.phase !== "AwaitingApproval")
      throw new Error(`No stage of ${keyOf(policy)} waits for a decision. ${rollout.message}`);
    const cluster = verb === "Skip" ? clusterOf(rollout, String(flags.cluster)) : undefined;
    const diff = isDecision && !flags.summary ? changeLines(context, rollout) : [];
    show(flags, paragraphs([diff, rolloutLines(rollout, Date.now())]));
    context = await onceAgreed(flags, QUESTIONS[verb], context);
    const about = {
      ...policy,
      revision: flags.revision ?? rollout.revision ?? 0,
      reason: flags.reason?.trim(),
    };
    const result = isDecision
      ? await decideGate(context, { ...about, stage: rollout.stage ?? "", decision: verb })
      : await actOnRollout(context, { ...about, action: verb, cluster: cluster && keyOf(cluster) });
    if (flags.output === "json") printJson(result);
    else print([[result.done]]);
    return EXIT.done;
  });
}

function clusterOf({ clusters }: RolloutDetail, name: string): Named {
  return clusterAmong(clusters.items, name, "of this rollout");
}

function changeLines(
  context: Context,
  { subscription, stable, revision = 1 }: RolloutDetail,
): Line[] {
  return comparisonLines(
    compareRevisions(context, { ...subscription, from: stable, to: revision }),
  );
}
