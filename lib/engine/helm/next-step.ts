import { failed, progressing, type State } from "../delivery/health";

/** What Berth writes on each revision that it makes. Helm copies them to later revisions, whoever makes those. */
export const REVISION_LABEL = {
  /** The hub whose agent installed the release. Only that one may uninstall it. */
  installedBy: "berth.dev/installed-by",
  /** A hash of the chart and the values. */
  inputs: "berth.dev/inputs",
  /** The revision's own number. On a copy it is wrong, which shows that the copy is not Berth's upgrade. */
  revision: "berth.dev/revision",
  /** A hash of the Subscription that asked for it. */
  holder: "berth.dev/holder",
  secretValues: "berth.dev/secret-values",
} as const;

export interface Revision {
  number: number;
  status: string;
  labels: Record<string, string>;
}

/** A release as its member has it. */
export interface History {
  /** Oldest first. */
  revisions: Revision[];
  /** Of the last revision. */
  chart?: string;
  startedAt?: number;
}

export interface Circumstances {
  hub: string;
  /** Berth started helm for this release, and that run is over. */
  wasRunning: boolean;
  timeoutSeconds: number;
  now: number;
}

export type Step =
  | { action: "None" | "Upgrade" | "Uninstall" | "Forget" | "MarkFailed" }
  | { action: "Install"; replace: boolean }
  | { action: "Hold"; state: State; until?: number };

export function isUnderWay(revision: Revision | undefined): boolean {
  return /^(pending-|uninstalling)/.test(revision?.status ?? "");
}

export function isInstalledBy(hub: string, { revisions }: History): boolean {
  return revisions.at(-1)?.labels[REVISION_LABEL.installedBy] === hub;
}

/** The revisions whose objects may be on the cluster: the last good one, and the failures since. */
export function inEffect(history: History): Revision[] {
  const { revisions } = history;
  const good = lastGood(history);
  const afterUninstall = revisions.findLastIndex(({ status }) => status === "uninstalled") + 1;
  return revisions.slice(good ? revisions.indexOf(good) : afterUninstall);
}

/** The revision to go back to. */
export function lastGood({ revisions }: History): Revision | undefined {
  const since = revisions.slice(
    revisions.findLastIndex(({ status }) => status === "uninstalled") + 1,
  );
  return (
    since.findLast(({ status }) => status === "deployed") ??
    since.findLast(({ status }) => status === "superseded")
  );
}

export function stepTowards(
  wanted: { chart: string; inputs: string; replace?: boolean },
  history: History,
  circumstances: Circumstances,
): Step {
  const last = history.revisions.at(-1);
  if (!last) return { action: "Install", replace: false };
  const isOwn = isInstalledBy(circumstances.hub, history);
  if (last.status === "uninstalled") {
    if (wanted.replace) return { action: "Install", replace: true };
    const why =
      "Helm's history holds a deleted release of this name. Set replace to install over it.";
    return { action: "Hold", state: failed(why) };
  }
  if (!isOwn && history.chart !== wanted.chart.split("/").at(-1)) {
    const why = `A release of this name is there already, of the chart ${history.chart}. Berth did not install it, and leaves it alone.`;
    return { action: "Hold", state: failed(why) };
  }
  if (isUnderWay(last)) return stepFromPending(last, history, circumstances);

  const isCurrent =
    last.labels[REVISION_LABEL.inputs] === wanted.inputs &&
    last.labels[REVISION_LABEL.revision] === String(last.number);
  if (last.status === "deployed" && isCurrent) return { action: "None" };
  // An upgrade would skip the install hooks, which have never run to their end.
  return isOwn && !lastGood(history) ? { action: "Install", replace: true } : { action: "Upgrade" };
}

export function stepAway(history: History, circumstances: Circumstances): Step {
  const last = history.revisions.at(-1);
  if (!last || !isInstalledBy(circumstances.hub, history)) return { action: "Forget" };
  const step = isUnderWay(last) ? stepFromPending(last, history, circumstances) : undefined;
  return step?.action === "Hold" ? step : { action: "Uninstall" };
}

/** Helm refuses to touch a pending release, even if the process that was working on it is dead. */
function stepFromPending(last: Revision, history: History, circumstances: Circumstances): Step {
  const { hub, wasRunning, timeoutSeconds, now } = circumstances;
  const state = progressing(`Somebody else's run of helm has it ${last.status}.`);
  const isUninstalling = last.status === "uninstalling";
  const isKnown = isUninstalling ? isInstalledBy(hub, history) : last.labels[REVISION_LABEL.inputs];
  if (!isKnown) return { action: "Hold", state };
  const until = (history.startedAt ?? 0) + timeoutSeconds * 1000;
  if (!wasRunning && now < until) return { action: "Hold", state, until };
  return { action: isUninstalling ? "Uninstall" : "MarkFailed" };
}
