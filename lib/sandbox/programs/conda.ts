import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { startChild } from "../child";
import { catalog } from "./catalog";
import { type Order, withProgressBar } from "./source";

/** Roughly what a package takes, downloaded and unpacked. It only paces the progress bar. */
const BYTES_PER_PACKAGE = 170e6;

export async function fetchFromConda(micromamba: string, order: Order): Promise<string> {
  const { staging, signal } = order;
  const packages = [...new Set(order.names.map((name) => catalog[name].condaPackage))];
  const downloads = join(staging, "packages");
  const prefix = join(staging, "environment");

  signal?.throwIfAborted();
  const child = startChild({
    name: "micromamba",
    program: micromamba,
    args: [
      ...["create", "--yes", "--prefix", prefix, "--root-prefix", join(staging, "root")],
      ...["--override-channels", "--channel", "conda-forge"],
      // The programs are self-contained, and what the packages pull in is for real nodes.
      "--no-deps",
      ...packages,
    ],
    log: order.log,
    cwd: staging,
    // In the user's own package cache, a killed run could leave half a package behind.
    env: { ...order.env, CONDA_PKGS_DIRS: downloads },
  });
  const abort = (): void => void child.stop();
  signal?.addEventListener("abort", abort);

  await withProgressBar("conda-forge", async (report) => {
    // micromamba reports progress only to a terminal, so watch its folder fill.
    const expected = packages.length * BYTES_PER_PACKAGE;
    const measure = (): void => void bytesIn(downloads).then((bytes) => report(bytes / expected));
    const timer = setInterval(measure, 250);
    const failure = await child.ended;
    clearInterval(timer);
    signal?.removeEventListener("abort", abort);
    if (failure) throw await child.explain(failure);
  });
  return join(prefix, "bin");
}

async function bytesIn(folder: string): Promise<number> {
  const files = await readdir(folder, { recursive: true }).catch(() => []);
  const stats = await Promise.all(files.map((file) => stat(join(folder, file)).catch(() => null)));
  return stats.reduce((sum, file) => sum + (file?.size ?? 0), 0);
}
