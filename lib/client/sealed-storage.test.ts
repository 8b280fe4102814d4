import { expect, test } from "vitest";
import { SealedStorage } from "./sealed-storage";

function browser(room = Infinity) {
  const entries = new Map<string, string>();
  const storage = {
    getItem: (name: string) => entries.get(name) ?? null,
    removeItem: (name: string) => void entries.delete(name),
    setItem(name: string, value: string) {
      if (value.length > room) throw new Error("No room");
      entries.set(name, value);
    },
  };
  const under = (letter: string) =>
    new SealedStorage(
      () => storage,
      "drafts",
      async () => btoa(letter.repeat(32)),
    );
  return { entries, under };
}

test("only the same key reads what was written", async () => {
  const { entries, under } = browser();
  const text = `password: hunter2 ✓${"x".repeat(300_000)}`;
  await under("a").write(text);
  expect(atob(entries.get("drafts")!)).not.toContain("hunter2");
  expect(await under("a").read()).toBe(text);
  expect(await under("b").read()).toBeUndefined();
  entries.set("drafts", "not base64!");
  expect(await under("a").read()).toBeUndefined();
});

test("the last write wins, and a clearing stops one that is under way", async () => {
  const { entries, under } = browser();
  const sealed = under("a");
  await Promise.all([sealed.write("x".repeat(1_000_000)), sealed.write("last")]);
  expect(await sealed.read()).toBe("last");
  const writing = sealed.write("late");
  sealed.clear();
  await writing;
  expect(entries.size).toBe(0);
});

test("a text that does not fit leaves no older one behind", async () => {
  const sealed = browser(100).under("a");
  await sealed.write("old");
  await expect(sealed.write("x".repeat(100))).rejects.toThrow("No room");
  expect(await sealed.read()).toBeUndefined();
});
