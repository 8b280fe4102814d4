import { mkdir, readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { Argument, Command, Option } from "commander";
import { execa } from "execa";
import which from "which";

const ROOT = join(import.meta.dirname, "..");
const files = (await readdir(join(ROOT, "e2e", "tours"))).sort();
const tours = files.map((file) => file.replace(/^\d+-|\.spec\.ts$/g, ""));

const program: Command = new Command("npm run demo --")
  .description("Plays the narrated tours on a sandbox of their own, by default in a window.")
  .addArgument(new Argument("[tours...]", "only these").choices(tours))
  .option("--record", "write a video of each tour, and open no window")
  .addOption(new Option("--to <folder>", "where videos go").default("recordings"))
  .addOption(new Option("--images", "write the pictures of docs/images").conflicts("record"))
  .showHelpAfterError()
  .parse();
const options = program.opts<{ record?: true; to: string; images?: true }>();

/** What tells the tours how they are watched. */
async function settings(): Promise<Record<string, string>> {
  if (options.images) return { BERTH_TOUR_IMAGES: join(ROOT, "docs", "images") };
  if (options.record) {
    if (!(await which("ffmpeg", { nothrow: true }))) fail("Recording needs ffmpeg on PATH.");
    const folder = resolve(process.env.INIT_CWD ?? ".", options.to);
    await mkdir(folder, { recursive: true });
    console.log(`The videos go to ${folder}`);
    return { BERTH_TOUR_VIDEOS: folder };
  }
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    fail("There is no display for a window. To get videos instead: npm run demo -- --record");
  return { BERTH_TOUR_WINDOW: "yes" };
}

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const env = await settings();
const playwright = createRequire(import.meta.url).resolve("@playwright/test/cli");
const chosen = program.args.map((tour) => `-${tour}.spec.ts`).map((end) => `tours/\\d+${end}`);
const projects = ["--project=tours", ...(options.images ? ["--project=pictures"] : [])];
const { exitCode } = await execa(
  process.execPath,
  [playwright, "test", ...chosen, ...projects, "--timeout=600000"],
  { cwd: ROOT, env, stdio: "inherit", reject: false },
);
process.exitCode = exitCode ?? 1;
