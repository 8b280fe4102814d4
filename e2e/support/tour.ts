import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { record } from "./recording";
import { test as base, expect } from "./test";

/** `npm run demo` sets these. Without them a tour is a test: no captions, pauses or pictures. */
const { BERTH_TOUR_WINDOW, BERTH_TOUR_VIDEOS, BERTH_TOUR_IMAGES } = process.env;
const IS_WATCHED = Boolean(BERTH_TOUR_WINDOW || BERTH_TOUR_VIDEOS);

const SCREEN = { width: 1280, height: 800 };
const MS_PER_WORD = 300;
/** How long the result of a step stays, however long the step took. */
const LAST_LOOK_MS = 1800;
const CAPTION = `position: fixed; left: 50%; bottom: 64px; translate: -50%; width: max-content;
  max-width: 56rem; padding: 12px 22px; border-radius: 10px; text-align: center;
  background: rgb(17 17 24 / 92%); color: white; font: 20px/1.4 "Inter Variable", sans-serif`;

class Tour {
  constructor(private readonly page: Page) {}

  /** One step, with the caption that stands on the screen meanwhile. */
  say(caption: string, act: () => Promise<unknown>) {
    return base.step(caption, async () => {
      if (!IS_WATCHED) return void (await act());
      const text = caption.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      const overlay = await this.page.screencast.showOverlay(`<p style='${CAPTION}'>${text}</p>`);
      const reading = sleep(caption.split(" ").length * MS_PER_WORD);
      await act();
      await Promise.all([reading, sleep(LAST_LOOK_MS)]);
      await overlay.dispose();
    });
  }

  /** The page as it is now, for docs/images. */
  async picture(name: string) {
    if (!BERTH_TOUR_IMAGES) return;
    await expect(this.page.getByRole("progressbar", { name: "Loading" })).toHaveCount(0);
    await this.page.mouse.move(0, 0);
    const path = join(BERTH_TOUR_IMAGES, `${name}.png`);
    await this.page.screenshot({ path, animations: "disabled" });
  }
}

/** Each tour starts at the overview. Its video is named after its file. */
export const test = base.extend<{ tour: Tour }>({
  viewport: SCREEN,

  async tour({ page }, use, { title, file }) {
    await page.goto("/");
    await expect(page.getByRole("region", { name: "Needs attention" })).toBeVisible();
    const name = file.replace(/^.*\/|\.spec\.ts$/g, "");
    const recording =
      BERTH_TOUR_VIDEOS && (await record(page, join(BERTH_TOUR_VIDEOS, `${name}.mp4`)));
    if (IS_WATCHED) {
      await page.screencast.showChapter(title, { duration: 2000 });
      const style = { title: "display: none", highlight: "outline: 3px solid #e8590c" };
      await page.screencast.showActions({ duration: 700, style });
    }
    await use(new Tour(page));
    if (recording) await recording.finish();
  },
});

export { expect };
