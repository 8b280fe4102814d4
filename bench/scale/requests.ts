import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { withParams } from "@/lib/client/urls";
import { groupBy } from "@/lib/model/collections";
import { feedKey, feedOf } from "@/lib/model/feed";
import type { KubeObject } from "@/lib/model/object";
import { type Subscription, subscriptions } from "@/lib/model/resources";
import { percentile, timed } from "../figures";
import type { Rig } from "./rig";
import { deployment, DYNAMIC, EDITED, NAMESPACE, smallApp, times } from "./workload";

const APP = `/api/subscriptions/${NAMESPACE}/${EDITED}`;
const FEED = feedOf(deployment(EDITED));
const CELL = { cluster: "sim-0001/sim-0001", feed: feedKey(FEED) };
const CLUSTER = "/api/clusters/sim-0001/sim-0001";
const PAUSE_MS = 50;
const BATCH = 500;

/** What the console's pages read. */
const PATHS = [
  "/api/session",
  "/api/overview",
  "/api/clusters",
  "/api/clusters/map",
  "/api/search?q=app",
  CLUSTER,
  `${CLUSTER}/placements`,
  "/api/subscriptions",
  APP,
  `${APP}/placement`,
  `/api/subscriptions/${NAMESPACE}/${DYNAMIC}/placement`,
  `${APP}/revisions`,
  `${APP}/graph`,
  withParams(`${APP}/object`, CELL),
  withParams(`${APP}/blame`, CELL),
  "/api/feeds",
  withParams("/api/feeds/one", FEED),
  withParams("/api/feeds/fields", FEED),
  "/api/overrides",
  "/api/overrides/one?kind=Globalization&name=global-0",
  "/api/approvals",
  "/api/rollouts",
  "/api/works",
  "/api/nodes/groups",
  "/api/nodes/rules",
  "/api/architectures",
  "/api/activity",
];

export interface Answer {
  path: string;
  ms: number;
  bytes: number;
}

/** Asks for each path in turn, one at a time, until the task is over. */
export async function askDuring(rig: Rig, task: Promise<unknown>): Promise<Answer[]> {
  let isOver = false;
  const over = task.finally(() => (isOver = true));
  const answers: Answer[] = [];
  while (!isOver) {
    answers.push(await ask(rig, PATHS[answers.length % PATHS.length] as string));
    await sleep(PAUSE_MS);
  }
  await over;
  return answers;
}

export async function askEach(rig: Rig, rounds: number): Promise<Answer[]> {
  return pLimit(1).map(times(rounds, () => PATHS).flat(), (path) => ask(rig, path));
}

async function ask(rig: Rig, path: string): Promise<Answer> {
  const { ms, result } = await timed(() => rig.ask(path));
  return { path, ms, bytes: Buffer.byteLength(result) };
}

export function p95(answers: Answer[]): number {
  return percentile(
    answers.map(({ ms }) => ms),
    0.95,
  );
}

/** Slowest first. */
export function byPath(answers: Answer[]): Answer[] {
  return [...groupBy(answers, ({ path }) => path)]
    .map(([path, own]) => ({
      path,
      ms: p95(own),
      bytes: Math.max(...own.map(({ bytes }) => bytes)),
    }))
    .sort((a, b) => b.ms - a.ms);
}

/** The Subscriptions go straight to the hub, as a GitOps tool would write them. */
export async function addSmallApps(rig: Rig, count: number): Promise<void> {
  const all = times(count, (index) => smallApp(index, rig.clusters));
  for (let first = 0; first < count; first += BATCH)
    await rig.apply(all.slice(first, first + BATCH).map(([feed]) => feed));
  await pLimit(16).map(all, ([, app]) =>
    rig.hub.create(subscriptions, app as KubeObject as Subscription),
  );
  await rig.settled();
}

/** The hub's open watches while this many consoles follow the event stream. */
export async function watchesWith(rig: Rig, consoles: number): Promise<number> {
  const stop = new AbortController();
  const init = { headers: { authorization: `Bearer ${rig.token}` }, signal: stop.signal };
  try {
    const streams = await Promise.all(times(consoles, () => fetch(`${rig.url}/api/events`, init)));
    await Promise.all(times(consoles, () => rig.ask("/api/overview")));
    const watches = await rig.count(/^apiserver_longrunning_requests\{.*verb="WATCH"/);
    // Checked last, since the garbage collector ends a stream that nothing refers to.
    if (!streams.every(({ ok }) => ok)) throw new Error("The event stream was refused.");
    return watches;
  } finally {
    stop.abort();
  }
}
