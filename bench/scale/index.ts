import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, rounded, timed } from "../figures";
import { firstScreens, launch, timePreview, watchTab } from "./browser";
import { Edits, type Spread } from "./edits";
import { timeOfflinePlan } from "./offline";
import {
  addSmallApps,
  type Answer,
  askDuring,
  askEach,
  byPath,
  p95,
  watchesWith,
} from "./requests";
import { Rig } from "./rig";

const CLUSTERS = 1000;
const SMALL_APPS_PER_CLUSTER = 6;
const FAN_OUTS = 3;
const MORE_EDITS = 6;

/** Takes down one figure. */
type Note = (name: string, figure: number) => void;

/** Every figure for a fleet, beside the same for a tenth of it. */
export async function benchScale(): Promise<void> {
  const [small, large] = [await measure(CLUSTERS / 10), await measure(CLUSTERS)];
  const rows = [...large].map(([name, figure]) => {
    const tenth = small.get(name) ?? NaN;
    const ratio = tenth === figure ? 1 : rounded(figure / tenth);
    return [name, { "1,000 clusters": rounded(figure), "a tenth": rounded(tenth), ratio }];
  });
  console.table(Object.fromEntries(rows));
}

async function measure(clusters: number): Promise<Map<string, number>> {
  const figures = new Map<string, number>();
  const note: Note = (name, figure) => {
    console.error(`${clusters} clusters: ${name}: ${rounded(figure)}`);
    figures.set(name, figure);
  };
  const dir = await mkdtemp(join(tmpdir(), "berth-bench-"));
  try {
    note(
      "Offline plan for ten times as many, s",
      (await timeOfflinePlan(dir, clusters * 10)) / 1000,
    );
    const rig = await Rig.start(join(dir, "hub"), clusters);
    const stop = new AbortController();
    await onHub(rig, note, stop.signal).finally(() => (stop.abort(), rig.stop()));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
  return figures;
}

async function onHub(rig: Rig, note: Note, signal: AbortSignal): Promise<void> {
  await rig.join();
  note("First delivery of all apps, s", (await timed(() => rig.deliver())).ms / 1000);
  const edits = new Edits(rig);
  await edits.start(signal);

  await measureFanOut(rig, edits, note);
  const local = await edits.localize();
  note("Localization edit, ms", local.ms);
  note("Localization edit, Description writes", local.writes);
  note("Hub watches with 1 console", await watchesWith(rig, 1));
  note("Hub watches with 100 consoles", await watchesWith(rig, 100));

  await measureRequests(rig, edits, note);
  await measureBrowser(rig, edits, note);
  await addSmallApps(rig, rig.clusters * SMALL_APPS_PER_CLUSTER);
  noteAnswers(note, "with 6 small Subscriptions a cluster", await askEach(rig, 5));
  note("Server memory with those, MB", await rig.serverMegabytes());
}

/** The baseline writes the same Descriptions with no Berth running, and the agents answer those too. */
async function measureFanOut(rig: Rig, edits: Edits, note: Note): Promise<void> {
  const recorded = [];
  const spreads: Spread[] = [];
  while (spreads.length < FAN_OUTS) {
    spreads.push(await edits.fanOut());
    recorded.push(edits.record());
  }
  await rig.stopServing();
  const raw: Spread[] = [];
  for (const descriptions of recorded) raw.push(await edits.replay(descriptions));

  for (const end of ["written", "reported"] as const) {
    const [berth = 0, baseline = 0] = [spreads, raw].map((all) =>
      median(all.map((each) => each[end])),
    );
    note(`Feed edit, all ${end}, s`, berth / 1000);
    note(`Raw writes, all ${end}, s`, baseline / 1000);
    note(`Feed edit ÷ raw writes, ${end}`, berth / baseline);
  }
  note("Writes in a restart and an idle minute", await edits.writesOfStart());
}

/** These edits also show whether the server's memory grows. */
async function measureRequests(rig: Rig, edits: Edits, note: Note): Promise<void> {
  noteAnswers(note, "at rest", await askEach(rig, 5));
  const answers: Answer[] = [];
  for (let edit = 1; edit <= MORE_EDITS; edit++) {
    answers.push(...(await askDuring(rig, edits.fanOut())));
    if (edit % 2 === 0)
      note(`Server memory after ${edit} more edits, MB`, await rig.serverMegabytes());
  }
  noteAnswers(note, "during a fan-out", answers);
}

function noteAnswers(note: Note, when: string, answers: Answer[]): void {
  const paths = byPath(answers);
  note(`Requests ${when}, p95 ms`, p95(answers));
  note(`Requests ${when}, slowest path's p95 ms`, paths[0]?.ms ?? NaN);
  note(`Requests ${when}, largest kB`, Math.max(...paths.map(({ bytes }) => bytes)) / 1000);
  console.error(
    paths
      .slice(0, 4)
      .map(({ path, ms }) => `  ${path}: ${rounded(ms)} ms`)
      .join("\n"),
  );
}

async function measureBrowser(rig: Rig, edits: Edits, note: Note): Promise<void> {
  const browser = await launch();
  try {
    const screens = await firstScreens(browser, rig);
    for (const { path, ms, bytes } of screens)
      console.error(`  ${path}: ${rounded(ms)} ms, ${rounded(bytes / 1000)} kB`);
    note("First screen, slowest page, ms", Math.max(...screens.map(({ ms }) => ms)));
    note("First screen, largest page, kB", Math.max(...screens.map(({ bytes }) => bytes)) / 1000);
    note("Preview of the feed edit, ms", await timePreview(browser, rig));
    const tab = await watchTab(browser, rig, () => edits.fanOut());
    note("Tab through a fan-out, heap MB", tab.megabytes);
    note("Tab through a fan-out, longest task ms", tab.longestMs);
  } finally {
    await browser.close();
  }
}
