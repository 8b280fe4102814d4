import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { tryLock } from "./lock";

let folder;
beforeEach(async () => void (folder = await mkdtemp(join(tmpdir(), "berth-test-"))));
afterEach(() => rm(folder, { recursive: true }));

test("of those that arrive together, one wins, until it lets go", async () => {
  const attempts = await Promise.all([tryLock(folder), tryLock(folder), tryLock(folder)]);
  const winners = attempts.filter((attempt) => "release" in attempt);
  expect(winners).toHaveLength(1);
  expect(await tryLock(folder)).toEqual({ heldBy: process.pid });

  await winners[0].release();
  expect(await tryLock(folder)).toHaveProperty("release");
});

test("a claim does not count once its process ID has gone to another process", async () => {
  await writeFile(join(folder, `${process.pid}.0123456789abcdef.earlier`), "");
  expect(await tryLock(folder)).toHaveProperty("release");
  expect(await readdir(folder)).toHaveLength(1);
});
