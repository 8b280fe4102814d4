import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Next, type QueueOptions, WorkQueue } from "./work-queue";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (milliseconds: number) => vi.advanceTimersByTimeAsync(milliseconds);
const takeASecond = () => new Promise<void>((resolve) => setTimeout(resolve, 1000));

function queueOf(run: () => Promise<Next | void>, options: Partial<QueueOptions> = {}) {
  const started: string[] = [];
  const interrupt = new AbortController();
  const onError = vi.fn();
  const record = (key: string) => (started.push(key), run());
  const queue = new WorkQueue(record, {
    concurrency: 2,
    signal: interrupt.signal,
    onError,
    ...options,
  });
  const add = (keys: string) => [...keys].forEach((key) => queue.add(key));
  return { queue, add, started, interrupt, onError };
}

test("a burst causes one run, and any number of requests during it cause one more, after it", async () => {
  const { add, started } = queueOf(takeASecond);
  add("aaa");
  await pass(500);
  add("aaa");
  await pass(400);
  expect(started).toEqual(["a"]);
  await pass(10_000);
  expect(started).toEqual(["a", "a"]);
});

test("only so many keys run at once, by priority and then in order of arrival", async () => {
  const { add, started } = queueOf(takeASecond, { priority: (key) => ({ a: -1, d: 5 })[key] ?? 0 });
  add("abcd");
  await pass(500);
  expect(started).toEqual(["d", "b"]);
  await pass(1000);
  expect(started).toEqual(["d", "b", "c", "a"]);
});

test("failures are retried ever more slowly, up to a limit, and a success resets that", async () => {
  let fails = true;
  const { add, started, onError } = queueOf(() =>
    fails ? Promise.reject(new Error("no")) : Promise.resolve(),
  );
  const runsIn = async (milliseconds: number) => {
    started.length = 0;
    await pass(milliseconds);
    return started.length;
  };
  add("a");
  expect(await runsIn(1000)).toBe(5);
  expect(onError).toHaveBeenLastCalledWith("a", new Error("no"));
  await pass(60_000);
  expect(await runsIn(60_000)).toBe(4);

  fails = false;
  expect(await runsIn(60_000)).toBe(1);
  fails = true;
  add("a");
  expect(await runsIn(1000)).toBe(5);
});

test("a run can ask for another, and the latest run's wish is the one that counts", async () => {
  const wishes = [{ afterMs: 1000 }, { afterMs: 1000 }];
  const { add, started } = queueOf(() => Promise.resolve(wishes.shift()));
  add("a");
  await pass(1500);
  expect(started).toHaveLength(2);
  add("a");
  await pass(10_000);
  expect(started).toHaveLength(3);
});

test("a wait that is too long for a timer does not end at once", async () => {
  const { add, started } = queueOf(() => Promise.resolve({ afterMs: 2 ** 40 }));
  add("a");
  await pass(1000);
  expect(started).toEqual(["a"]);
});

test("after the signal nothing starts, and a run that it broke is no error", async () => {
  const broken = () => takeASecond().then(() => Promise.reject(new Error("aborted")));
  const { add, started, interrupt, onError } = queueOf(broken);
  add("abc");
  await pass(500);
  interrupt.abort();
  await pass(10_000);
  expect(started).toEqual(["a", "b"]);
  expect(onError).not.toHaveBeenCalled();
});

test("requests that may gather cause one run, and an urgent one answers them at once", async () => {
  const { queue, add, started } = queueOf(async () => undefined);
  for (const key of "abab") queue.addWithin(key, 500);
  add("b");
  await pass(400);
  queue.addWithin("a", 500);
  expect(started).toEqual(["b"]);
  await pass(200);
  expect(started).toEqual(["b", "a"]);
  await pass(10_000);
  expect(started).toEqual(["b", "a"]);
});
