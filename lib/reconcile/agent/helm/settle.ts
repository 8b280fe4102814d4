import { failed, progressing, READY, type State } from "@/lib/engine/delivery/health";
import { renderedBreach, termsOn } from "@/lib/engine/grants";
import {
  type Circumstances,
  isUnderWay,
  REVISION_LABEL,
  type Step,
  stepAway,
  stepTowards,
} from "@/lib/engine/helm/next-step";
import { type ReleaseUser, usersOfRelease } from "@/lib/engine/helm/rivals";
import { wantedRelease, type WantedRelease } from "@/lib/engine/helm/wanted";
import type { AgentCaches } from "@/lib/fleet/fleet";
import { type Delivery, versionOf } from "@/lib/model/description";
import { digest } from "@/lib/model/digest";
import { describe, feedKey, objectIdentity } from "@/lib/model/feed";
import { keyOf, parseKey } from "@/lib/model/object";
import type { AppliedResource } from "@/lib/model/resources";
import { holdsBack } from "../../backoff";
import { entriesOf, feedFor, type Member } from "../member";
import { PAUSED } from "../object";
import { amongRivals, workName } from "../rivals";
import { inventoryName } from "../work";
import { install, type Order, uninstall, upgrade } from "./actions";
import { claimsOn } from "./claims";
import { type Notes, ReleaseInventory } from "./inventory";
import type { Recorded } from "./records";
import { type Attempt, redactorFor, type Release } from "./release";
import { reportedOn, type Standing, standingOf, type Verdict } from "./standing";

/** One look at the releases of one delivery. */
export interface Pass {
  state: AgentCaches;
  member: Member;
  hubHash: string;
  delivery: Delivery;
  inventory: ReleaseInventory;
  paused: boolean;
  wanted: WantedRelease[];
  unwanted: AppliedResource[];
}

/** Nothing tells one Subscription that another has moved on. */
const RIVAL_CHECK_MS = 1000;
const PENDING_CAUSE = "Interrupted: the run of helm that was making this revision has ended.";

/** A label's value has at most 63 characters. */
const hubLabel = ({ hubHash }: Pass): string => hubHash.slice(0, 32);

function rivalsFor({ state, delivery }: Pass, key: string): ReleaseUser[] {
  return usersOfRelease(state, delivery.cluster, key).filter(
    ({ subscription }) => subscription !== delivery.subscription,
  );
}

function circumstancesOf(pass: Pass, { at }: Release, { timeoutSeconds }: Notes): Circumstances {
  const wasRunning = [...pass.inventory.listings(at).values()].some((notes) => notes?.running);
  return { hub: hubLabel(pass), wasRunning, timeoutSeconds, now: Date.now() };
}

/** Brings one release a step nearer to what is wanted, and tells how it stands. */
export async function settleRelease(
  pass: Pass,
  release: Release,
  wanted: WantedRelease,
): Promise<Standing> {
  const { inventory, paused } = pass;
  // Taken first: a run that ends during the read would leave a record that is out of date.
  const { running } = release;
  const recorded = await release.records.read();
  const last = recorded.revisions.at(-1);
  const redactor = redactorFor(hubLabel(pass), recorded, wanted);
  const { chart, replace } = wanted.chart.spec;
  const step: Step =
    conflictOver(pass, wanted, recorded) ??
    stepTowards(
      { chart, replace, inputs: wanted.inputs },
      recorded,
      circumstancesOf(pass, release, wanted.options),
    );

  const isOwnToTend =
    last?.status === "deployed" &&
    !running &&
    step.action !== "Hold" &&
    REVISION_LABEL.inputs in last.labels;
  const listed = last?.status === "uninstalled" ? [] : (recorded.last?.objects ?? []);
  const sightings = await release.objects.survey({
    // A team can write the release's records, and the agent must repair nothing else on their word.
    objects: wanted.options.user
      ? listed.filter((each) => !renderedBreach(wanted.chart, [each]))
      : listed,
    revision: last?.number ?? 0,
    mode:
      !isOwnToTend || (step.action !== "None" && release.failures.size === 0)
        ? "Look"
        : paused
          ? "Notice"
          : "Repair",
    isStillDeployed: async () => (await release.records.readAfresh()).last === recorded.last,
    reported: reportedOn(pass.state, pass.delivery, wanted.feed)?.objects ?? [],
  });

  const known = inventory.notesOn(wanted.at);
  const notes: Notes = {
    ...wanted.options,
    deployed: step.action === "None" ? wanted.inputs : undefined,
    running: running || isUnderWay(last) ? known?.running : undefined,
  };
  const order: Order = {
    wanted,
    before: recorded,
    hub: hubLabel(pass),
    holder: digest(pass.delivery.subscription),
    predecessors: { releases: pass.unwanted.map(keyOf), feeds: droppedFeeds(pass) },
    autoscaled: sightings.filter(({ autoscaler }) => autoscaler).map(({ object }) => object),
  };
  const attempt = attemptAt(pass, step, order, redactor);
  const verdict = await carryOut(pass, release, { step, attempt, notes, running });
  return standingOf({
    recorded,
    sightings,
    redactor,
    verdict,
    inputs: wanted.inputs,
    hub: order.hub,
  });
}

function droppedFeeds({ state, member, hubHash, delivery }: Pass): string[] {
  const own = workName(delivery);
  const { rivalsFor } = amongRivals(state, { cluster: delivery.cluster, hubHash, name: own });
  const wanted = new Set([...delivery.objects.values()].map(({ feed }) => objectIdentity(feed)));
  return entriesOf(member.inventories.get(inventoryName(hubHash, own))).flatMap((entry) => {
    const feed = feedFor(entry);
    const identity = objectIdentity(feed);
    const stays = wanted.has(identity) || entry.preexisting || rivalsFor(feed, entry).length > 0;
    return stays ? [] : [identity];
  });
}

function attemptAt(pass: Pass, step: Step, order: Order, redactor: Attempt["redactor"]): Attempt {
  const { chart, secrets, inputs, options, key } = order.wanted;
  const common = {
    id: digest([inputs, chart.spec, secrets.login, termsOn(chart)]),
    options,
    siblings: pass.inventory.entries.filter((entry) => keyOf(entry) !== key),
    claims: claimsOn(pass.state, pass.delivery.cluster, pass.hubHash),
    redactor,
  };
  if (step.action === "Uninstall") return { ...common, phase: "uninstalling", run: uninstall };
  return step.action === "Install"
    ? { ...common, phase: "pending-install", run: (task) => install(task, order, step.replace) }
    : { ...common, phase: "pending-upgrade", run: (task) => upgrade(task, order) };
}

/** Two charts want one release. If they differ, the one whose Subscription made its last revision keeps it. */
function conflictOver(
  pass: Pass,
  wanted: WantedRelease,
  { revisions }: Recorded,
): Step | undefined {
  const hold = (state: State): Step => ({
    action: "Hold",
    state,
    until: Date.now() + RIVAL_CHECK_MS,
  });
  const first = pass.wanted.find(({ key }) => key === wanted.key) ?? wanted;
  if (first.inputs !== wanted.inputs)
    return hold(
      failed(`${describe(first.feed)} has the release ${wanted.key} too, with different content.`),
    );

  const { namespace = "" } = parseKey(pass.delivery.cluster);
  const labels = revisions.at(-1)?.labels ?? {};
  const holder = rivalsFor(pass, wanted.key).find(
    ({ subscription }) => digest(subscription) === labels[REVISION_LABEL.holder],
  );
  if (
    !holder ||
    wantedRelease(pass.state.secrets, namespace, holder.object).inputs === wanted.inputs
  )
    return undefined;
  const title = `Subscription ${holder.subscription} has the release ${wanted.key} too`;
  const own = pass.delivery.objects.get(feedKey(wanted.feed));
  return holder.key === own?.key && versionOf(holder.object, holder) !== versionOf(own.object, own)
    ? hold(progressing(`${title}, from another version of its feed.`))
    : hold(failed(`${title}, with different content.`));
}

interface Move {
  step: Step;
  attempt: Attempt;
  notes: Notes;
  /** What was under way when the step was chosen. */
  running?: Attempt;
}

async function carryOut(
  { inventory, paused }: Pass,
  release: Release,
  move: Move,
): Promise<Verdict> {
  const { step, attempt, notes, running } = move;
  // A second try at the same thing is still a failure, until it succeeds.
  const setback = release.failures.get(attempt.id);
  const isDue = ["Install", "Upgrade", "Uninstall"].includes(step.action);
  const starts = isDue && !running && !paused && !holdsBack(setback, attempt.id);
  if (!paused) await inventory.note(release.at, starts ? { ...notes, running: true } : notes);
  if (starts) release.start(attempt);

  const under = starts ? attempt : running;
  if (under && step.action !== "None")
    return {
      state: setback ? failed(setback.message) : progressing(DOING[under.phase]),
      phase: under.phase,
    };
  if (step.action === "None") return {};
  if (step.action === "Hold")
    return {
      state: step.state,
      phase: step.state.health === "Failed" ? "failed" : undefined,
      dueAt: step.until,
    };
  if (paused) return { state: progressing(PAUSED) };
  if (step.action !== "MarkFailed")
    return { state: failed(setback?.message ?? ""), phase: "failed", dueAt: setback?.until };

  await release.records.editLast((revision) => ({
    ...revision,
    info: { ...revision.info, status: "failed", description: PENDING_CAUSE },
  }));
  return { state: progressing("An interrupted run of helm is being taken up again."), dueAt: 0 };
}

const DOING = {
  "pending-install": "Helm is installing it.",
  "pending-upgrade": "Helm is upgrading it.",
  uninstalling: "Helm is uninstalling it.",
};

/** Ready once the inventory no longer lists the release. */
export async function letGo(
  pass: Pass,
  release: Release,
  mayRemove: boolean,
): Promise<State & { dueAt?: number }> {
  const { inventory, member, hubHash, delivery } = pass;
  const { at, running } = release;
  const told = ({ state = READY, dueAt }: Verdict): State & { dueAt?: number } => ({
    health: state.health,
    message: `Release ${keyOf(at)}: ${state.message}`,
    dueAt,
  });
  const notes = inventory.notesOn(at);
  if (!notes) return READY;
  if (pass.paused) return told({ state: progressing(PAUSED) });
  if (!mayRemove)
    return told({ state: progressing("It goes once the rest of the change is through.") });

  // The next user must list the release first, or a crash could leave it on nobody's list.
  const listings = inventory.listings(at);
  const late = rivalsFor(pass, keyOf(at)).find(
    ({ subscription }) =>
      !listings.has(new ReleaseInventory(member, hubHash, { ...delivery, subscription }).name),
  );
  const waiting = progressing(`Waiting for Subscription ${late?.subscription} to take it over.`);
  if (late) return told({ state: waiting, dueAt: Date.now() + RIVAL_CHECK_MS });

  const recorded = await (running ? release.records.read() : release.records.readAfresh());
  const step =
    listings.size > 1
      ? ({ action: "Forget" } as const)
      : stepAway(recorded, circumstancesOf(pass, release, notes));
  if (step.action === "Forget" && (!running || listings.size > 1)) {
    await inventory.note(at, undefined);
    return READY;
  }
  const redactor = redactorFor(hubLabel(pass), recorded);
  const attempt: Attempt = {
    id: "uninstall",
    phase: "uninstalling",
    options: notes,
    siblings: pass.wanted.map((each) => each.at),
    claims: claimsOn(pass.state, delivery.cluster, hubHash),
    redactor,
    run: uninstall,
  };
  return told(
    await carryOut(pass, release, {
      step,
      attempt,
      notes: { ...notes, deployed: undefined },
      running,
    }),
  );
}
