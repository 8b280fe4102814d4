import { expect, test } from "vitest";
import { diffBlocks } from "./diff-rows";

const numbered = (count: number) =>
  Array.from({ length: count }, (_, i) => `key${i}: ${i}\n`).join("");

test("folds what is far from a change, and keeps three lines around it", () => {
  const blocks = diffBlocks(numbered(20), numbered(20).replace("key10: 10", "key10: ten"));
  expect(
    blocks.map(({ folded, lines }) => [folded, lines.map(({ mark }) => mark).join("")]),
  ).toEqual([
    [true, " ".repeat(7)],
    [false, "   −+   "],
    [true, " ".repeat(6)],
  ]);
});

test("marks only the words that differ in an edited line", () => {
  const [removed, added] = diffBlocks("replicas: 2\n", "replicas: 4\n")[0].lines;
  expect(removed.words.filter((word) => word.changed)).toEqual([{ text: "2", changed: true }]);
  expect(added.words.map((word) => word.text).join("")).toBe("replicas: 4");
});

test("shows a new object as added lines, and a deleted one as removed lines", () => {
  expect(diffBlocks(undefined, "a: 1\n")[0].lines).toEqual([{ mark: "+", text: "a: 1", after: 1 }]);
  expect(diffBlocks("a: 1\n", undefined)[0].lines).toEqual([
    { mark: "−", text: "a: 1", before: 1 },
  ]);
});

test("loses no line of two long texts with nothing in common", () => {
  const lines = diffBlocks(numbered(3000), numbered(3000).toUpperCase()).flatMap((b) => b.lines);
  expect(lines.filter(({ mark }) => mark === "−")).toHaveLength(3000);
  expect(lines.filter(({ mark }) => mark === "+")).toHaveLength(3000);
});
