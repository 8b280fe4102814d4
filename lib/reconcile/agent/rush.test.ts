import { expect, test } from "vitest";
import { Rush } from "./rush";

/** The work "a" has been put off at the time 0, and has its status. */
function rushOf(others: string) {
  const rush = new Rush();
  for (const key of `a${others}`) rush.note(key, true);
  const isPutOff = rush.putOff("a", 0);
  rush.note("a", false);
  return { rush, isPutOff };
}

test("a few works put nothing off", () => {
  const { rush, isPutOff } = rushOf("bc");
  expect([isPutOff, rush.holdsBack("a", 1)]).toEqual([false, false]);
});

test("a work that was put off waits until the last of a crowd has its status", () => {
  const { rush, isPutOff } = rushOf("bcdefghij");
  for (const key of "bcdefghi") rush.note(key, false);
  expect([isPutOff, rush.holdsBack("a", 1), rush.holdsBack("b", 1)]).toEqual([true, true, false]);
  rush.note("j", false);
  expect(rush.holdsBack("a", 2)).toBe(false);
});

test("it waits neither for a rush that goes on, nor once it has been edited", () => {
  expect(rushOf("bcdefghij").rush.holdsBack("a", 5000)).toBe(false);
  const { rush } = rushOf("bcdefghij");
  rush.note("a", true);
  expect(rush.holdsBack("a", 1)).toBe(false);
});
