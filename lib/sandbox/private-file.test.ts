import { lstat, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, beforeEach, expect, test } from "vitest";
import { writePrivateFile } from "./private-file";

let folder: string;
let file: string;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "berth-test-"));
  file = join(folder, "backup");
  await writeFile(file, "old", { mode: 0o644 });
});
afterEach(() => rm(folder, { recursive: true }));

test("a write that breaks off leaves the old file, and no part of the new one", async () => {
  function* broken() {
    yield "a secret";
    throw new Error("broken");
  }
  await expect(writePrivateFile(file, broken())).rejects.toThrow("broken");
  expect([await readdir(folder), await readFile(file, "utf8")]).toEqual([["backup"], "old"]);
});

test("a link stays, and its file becomes private", async () => {
  const link = join(folder, "latest");
  await symlink(file, link);
  await writePrivateFile(link, ["n", "ew"]);
  expect((await lstat(link)).isSymbolicLink()).toBe(true);
  expect([await readFile(file, "utf8"), (await lstat(file)).mode & 0o777]).toEqual(["new", 0o600]);
});

test("a pipe is written to", async () => {
  const pipe = join(folder, "pipe");
  await execa("mkfifo", [pipe]);
  const [read] = await Promise.all([readFile(pipe, "utf8"), writePrivateFile(pipe, "new")]);
  expect([read, (await lstat(pipe)).isFIFO()]).toEqual(["new", true]);
});
