import { test as base, expect, type Page } from "@playwright/test";
import { serveCharts } from "@/test/support/chart-server";
import { Editor } from "./editor";
import { Fleet } from "./fleet";

interface Fixtures {
  fleet: Fleet;
  editor: Editor;
  /** A chart repository of the test's own. */
  charts: Awaited<ReturnType<typeof serveCharts>>;
  /** Chromium logs each failed request as an error. A test names the failures that it provokes. */
  expectFailure: (pattern: RegExp) => void;
}

/** Next adds its announcer once React listens. The sign-in page is plain HTML, and has no `#content`. */
const LISTENING = "next-route-announcer, body:not(:has(#content))";

/** A page has loaded before React listens to it, and a slow machine loses the keys and clicks in between. */
function awaitHydration(page: Page) {
  const [goto, reload] = [page.goto.bind(page), page.reload.bind(page)];
  async function hydrated<T>(response: T) {
    await page.locator(LISTENING).first().waitFor({ state: "attached" });
    return response;
  }
  page.goto = (url, options) => goto(url, options).then(hydrated);
  page.reload = (options) => reload(options).then(hydrated);
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern
  async fleet({}, use) {
    const fleet = new Fleet(process.env.BERTH_E2E_SANDBOX!);
    await use(fleet);
    await fleet.cleanUp();
  },

  // eslint-disable-next-line no-empty-pattern
  async charts({}, use) {
    const charts = await serveCharts();
    await use(charts);
    await charts.close();
  },

  baseURL: ({ fleet }, use) => use(fleet.ready.url),

  async page({ page, fleet }, use) {
    await page.request.get(`/?token=${fleet.ready.token}`);
    page.on("dialog", (dialog) => void dialog.accept());
    awaitHydration(page);
    await use(page);
  },

  editor: ({ page }, use) => use(new Editor(page)),

  expectFailure: [
    async ({ context }, use) => {
      const expected: RegExp[] = [];
      const faults: string[] = [];
      context.on("weberror", (thrown) => faults.push(`Uncaught: ${thrown.error().stack}`));
      context.on("console", (message) => {
        const text = `${message.text()} ${message.location().url}`;
        const provoked =
          text.startsWith("Failed to load") && expected.some((one) => one.test(text));
        if (message.type() === "error" && !provoked) faults.push(text);
      });
      context.on("request", (request) => {
        const { protocol, hostname } = new URL(request.url());
        if (protocol.startsWith("http") && hostname !== "127.0.0.1") faults.push(request.url());
      });
      await use((pattern) => void expected.push(pattern));
      expect(faults, "errors in the browser, and requests to other hosts").toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
