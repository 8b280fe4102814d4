import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { execa } from "execa";

/**
 * Films a page. Playwright's own recorder needs the ffmpeg that it downloads, so the frames go to
 * the one on PATH, and only at the end: encoding would slow down what is being filmed.
 */
export async function record(page: Page, video: string) {
  const dir = await mkdtemp(join(tmpdir(), "berth-frames-"));
  const times: number[] = [];
  const writes: Promise<void>[] = [];
  await page.screencast.start({
    size: page.viewportSize()!,
    quality: 90,
    onFrame({ data }) {
      writes.push(writeFile(join(dir, `${times.length}.jpg`), data));
      times.push(performance.now());
    },
  });

  async function finish() {
    const end = performance.now();
    try {
      await page.screencast.stop();
      await Promise.all(writes);
      const list = join(dir, "frames.txt");
      await writeFile(list, frameList(times, end));
      const input = ["-f", "concat", "-i", list];
      const output = ["-vf", "fps=20,format=yuv420p", "-preset", "veryfast", video];
      await execa("ffmpeg", ["-y", "-loglevel", "error", ...input, ...output]);
    } finally {
      await rm(dir, { recursive: true, force: true });
    }
  }
  return { finish };
}

/** A browser sends a frame only when the picture changes, so each lasts until the next. */
function frameList(times: number[], end: number) {
  const lines = times.map((time, at) => {
    const seconds = Math.max(0.001, ((times[at + 1] ?? end) - time) / 1000);
    return `file ${at}.jpg\nduration ${seconds.toFixed(3)}\n`;
  });
  // ffmpeg ignores the duration of the last entry.
  return `${lines.join("")}file ${times.length - 1}.jpg\n`;
}
