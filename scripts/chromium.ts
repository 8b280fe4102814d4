import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "@playwright/test";
import { execa } from "execa";
import which from "which";
import { messageOf } from "../lib/model/errors";

/** It opens a page with a third of the work, since it has no window to draw. */
const HEADLESS = "chromium-headless-shell";
const WITH_WINDOW = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

/** For each package manager, the arguments of the calls that install Chromium. */
const INSTALLERS: Record<string, string[][]> = {
  "apt-get": [["update"], ["install", "--yes", "--no-install-recommends", HEADLESS]],
  dnf: [["install", "--assumeyes", "chromium"]],
  apk: [["add", "chromium"]],
};

/** Standard output may belong to a test reporter. */
const TO_STDERR = { stdin: "ignore", stdout: 2, stderr: 2 } as const;

/** Resolves to Playwright's `executablePath`: undefined means the browser that it keeps itself. */
export async function ensureChromium({ window = false } = {}): Promise<string | undefined> {
  const present = await findOnPath(window ? WITH_WINDOW : undefined);
  if (present || existsSync(chromium.executablePath())) return present;

  const installed = !window && process.getuid?.() === 0 ? await installSystemPackage() : undefined;
  if (!installed) await downloadWithPlaywright();
  return installed;
}

async function findOnPath(names = [HEADLESS, ...WITH_WINDOW]): Promise<string | undefined> {
  for (const name of names) {
    const path = await which(name, { nothrow: true });
    // Ubuntu's is a script that only tells you to install a snap.
    if (path && !(await execa(path, ["--version"], { reject: false })).failed) return path;
  }
  return undefined;
}

async function installSystemPackage(): Promise<string | undefined> {
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  for (const [manager, calls] of Object.entries(INSTALLERS)) {
    if (!(await which(manager, { nothrow: true }))) continue;
    console.error(`Installing Chromium with ${manager}`);
    for (const args of calls) await execa(manager, args, { ...TO_STDERR, env, reject: false });
    return findOnPath();
  }
  return undefined;
}

async function downloadWithPlaywright(): Promise<void> {
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  try {
    await execa(process.execPath, [cli, "install", "chromium"], TO_STDERR);
  } catch (cause) {
    const advice = "The browser tests need Chromium. Install it, and put it on PATH.";
    throw new Error(`${advice} Playwright could not download it: ${messageOf(cause)}`, { cause });
  }
}
