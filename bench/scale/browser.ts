import { type Browser, type CDPSession, chromium, type Page, type Request } from "@playwright/test";
import { urls } from "@/lib/client/urls";
import { groupBy } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import { toYaml } from "@/lib/model/yaml-write";
import { ensureChromium } from "@/scripts/chromium";
import { median, timed } from "../figures";
import type { Rig } from "./rig";
import { deployment, EDITED, NAMESPACE, times } from "./workload";

const LOADS = 5;
const PREVIEWS = 3;
const APP = urls.subscription({ namespace: NAMESPACE, name: EDITED });
const PAGES = [
  urls.overview,
  urls.clusters,
  urls.fleetMap,
  urls.cluster({ namespace: "sim-0001", name: "sim-0001" }),
  urls.subscriptions,
  APP,
  `${APP}?tab=placement`,
  `${APP}?tab=graph`,
  `${APP}/edit`,
  urls.feeds,
  urls.feed(feedOf(deployment(EDITED))),
  urls.overrides,
  urls.override({ kind: "Globalization", name: "global-0" }),
  urls.approvals,
  urls.rollouts,
  urls.works,
  urls.nodes,
  urls.whatIf,
  urls.activity,
];

export interface FirstScreen {
  path: string;
  ms: number;
  bytes: number;
}

export async function launch(): Promise<Browser> {
  const args = ["--disable-quic", "--disable-gpu"];
  return chromium.launch({ executablePath: await ensureChromium(), args });
}

/** Runs in a signed-in tab with an empty cache. */
async function inTab<T>(
  browser: Browser,
  { url, token }: Rig,
  use: (page: Page, tools: CDPSession) => Promise<T>,
): Promise<T> {
  const context = await browser.newContext({
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  try {
    await context.request.get(`/?token=${token}`, { maxRedirects: 0 });
    const page = await context.newPage();
    return await use(page, await context.newCDPSession(page));
  } finally {
    await context.close();
  }
}

/** Until the page has its title and no skeleton. Resolves to the time by the page's own clock. */
async function open(page: Page, path: string): Promise<number> {
  await page.goto(path, { waitUntil: "commit" });
  const shown = await page.waitForFunction(
    () =>
      document.querySelector("h1") &&
      !document.querySelector("[role=progressbar][aria-label=Loading]") &&
      performance.getEntriesByType("resource").some(({ name }) => name.includes("/api/")) &&
      performance.now(),
  );
  const [failed] = await page.evaluate(failedRequests);
  if (failed) throw new Error(`${path} shows an error, which is no first screen: ${failed}`);
  return Number(await shown.jsonValue());
}

/** Runs in the page. */
function failedRequests(): string[] {
  return ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type) as PerformanceResourceTiming[])
    .filter(({ responseStatus }) => responseStatus >= 400)
    .map(({ name, responseStatus }) => `HTTP ${responseStatus} for ${name}`);
}

/** The pages take turns, so that a busy moment of the hub does not fall on all loads of one. */
export async function firstScreens(browser: Browser, rig: Rig): Promise<FirstScreen[]> {
  const loads: FirstScreen[] = [];
  for (const path of times(LOADS, () => PAGES).flat())
    await inTab(browser, rig, async (page) => {
      const ends = endsOfRequests(page);
      const ms = await open(page, path);
      // The text that has just appeared may need a font, which the browser asks for at its next layout.
      await page.evaluate(async () => {
        document.body.getBoundingClientRect();
        await document.fonts.ready;
      });
      const begunBy = await page.evaluate(() => performance.now());
      await Promise.all(ends);
      loads.push({ path, ms, bytes: await page.evaluate(bytesBy, begunBy) });
    });
  return [...groupBy(loads, ({ path }) => path)].map(([path, own]) => ({
    path,
    ms: median(own.map(({ ms }) => ms)),
    bytes: Math.max(...own.map(({ bytes }) => bytes)),
  }));
}

/** A page times a request only once it has ended. The event stream never does, and is left out. */
function endsOfRequests(page: Page): Promise<void>[] {
  const ends: Promise<void>[] = [];
  const enders = new Map<Request, () => void>();
  page.on("request", (request) => {
    if (request.resourceType() !== "eventsource")
      ends.push(new Promise((end) => enders.set(request, end)));
  });
  page.on("requestfinished", (request) => enders.get(request)?.());
  page.on("requestfailed", (request) => enders.get(request)?.());
  return ends;
}

/** Runs in the page. What has come over the wire for the requests that had begun by then. */
function bytesBy(time: number): number {
  return ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type) as PerformanceResourceTiming[])
    .filter(({ startTime }) => startTime <= time)
    .reduce((total, { transferSize }) => total + transferSize, 0);
}

/** From a click on Preview in the editor until the grouped result is there. */
export function timePreview(browser: Browser, rig: Rig): Promise<number> {
  return inTab(browser, rig, async (page) => {
    await page.goto(urls.editor);
    const input = page.getByRole("textbox", { name: /YAML editor/ });
    const pane = page.getByRole("region", { name: "Preview" });
    const apply = pane.getByRole("button", { name: /^Apply to [\d,]+ clusters/ });
    const samples: number[] = [];
    for (const text of times(PREVIEWS, (round) => toYaml(deployment(EDITED, `draft-${round}`)))) {
      await page.evaluate((value) => navigator.clipboard.writeText(value), text);
      await input.press("ControlOrMeta+a");
      await input.press("ControlOrMeta+v");
      const { ms } = await timed(async () => {
        await pane.getByRole("button", { name: "Preview", exact: true }).click();
        await pane.getByText(`draft-${samples.length}`).first().waitFor();
        await apply.waitFor();
      });
      samples.push(ms);
    }
    return median(samples);
  });
}

/** A tab on the edited app's page: its largest heap, and its longest task. */
export function watchTab(
  browser: Browser,
  rig: Rig,
  task: () => Promise<unknown>,
): Promise<{ megabytes: number; longestMs: number }> {
  return inTab(browser, rig, async (page, tools) => {
    await open(page, APP);
    // A browser reports only tasks of more than 50 ms.
    const longest = await page.evaluateHandle(() => {
      const seen = { ms: 50 };
      new PerformanceObserver((list) => {
        seen.ms = Math.max(seen.ms, ...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
      return seen;
    });
    const heaps: Promise<{ usedSize: number }>[] = [];
    const sampler = setInterval(() => heaps.push(tools.send("Runtime.getHeapUsage")), 250);
    await task().finally(() => clearInterval(sampler));
    const bytes = Math.max(...(await Promise.all(heaps)).map(({ usedSize }) => usedSize));
    return { megabytes: bytes / 1e6, longestMs: (await longest.jsonValue()).ms };
  });
}
