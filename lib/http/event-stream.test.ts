import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { topicStream } from "./event-stream";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function open(isCurrent = async () => true) {
  const unwatch = vi.fn();
  let change;
  const reader = topicStream((listener) => {
    change = listener;
    return unwatch;
  }, isCurrent).getReader();
  const received = [];
  async function follow() {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      received.push(new TextDecoder().decode(next.value));
    }
  }
  return { change, unwatch, reader, received, follow };
}

const message = (...topics) => `data: ${JSON.stringify({ topics })}\n\n`;

test("the first change goes out at once, and a burst after it as one message", async () => {
  const { change, received, follow } = open();
  void follow();
  change("feeds");
  await vi.advanceTimersByTimeAsync(1);
  expect(received).toEqual([": connected\n\n", message("feeds")]);

  for (const topic of ["clusters", "overview", "clusters"]) change(topic);
  await vi.advanceTimersByTimeAsync(100);
  expect(received).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(1000);
  expect(received.slice(2)).toEqual([message("clusters", "overview")]);
});

test("nothing piles up for a stalled reader, and nothing is lost", async () => {
  const { change, received, follow } = open();
  for (let round = 0; round < 500; round++) {
    change(round === 250 ? "approvals" : "feeds");
    await vi.advanceTimersByTimeAsync(1000);
  }
  void follow();
  await vi.advanceTimersByTimeAsync(1);
  expect(received).toEqual([": connected\n\n", message("feeds", "approvals")]);
});

test("a quiet stream is kept alive, and a cancelled one leaves nothing running", async () => {
  const { change, unwatch, reader, received, follow } = open();
  void follow();
  await vi.advanceTimersByTimeAsync(20_000);
  expect(received.at(-1)).toBe(message());

  change("feeds");
  await reader.cancel();
  expect(unwatch).toHaveBeenCalledOnce();
  expect(vi.getTimerCount()).toBe(0);
});

test.each([
  ["has changed", async () => false],
  ["has ended", () => Promise.reject(new Error("signed out"))],
])("the stream ends, and stops watching, once its login %s", async (_, isCurrent) => {
  const { follow, unwatch } = open(isCurrent);
  const ended = follow();
  await vi.advanceTimersByTimeAsync(15_000);
  await ended;
  expect([unwatch.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
});
