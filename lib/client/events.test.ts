import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { KEEP_ALIVE_MS } from "@/lib/contract/session";
import { followEvents, useConnection } from "./events";

let sources;
let client: QueryClient;
let stop: () => void;
const state = () => useConnection.getState().state;

beforeEach(() => {
  sources = [];
  vi.useFakeTimers();
  vi.stubGlobal("document", new EventTarget());
  vi.stubGlobal("window", new EventTarget());
  vi.stubGlobal(
    "EventSource",
    class {
      close = vi.fn();
      constructor() {
        sources.push(this);
      }
    },
  );
  client = new QueryClient();
  stop = followEvents(client);
  sources[0].onopen();
});

afterEach(() => {
  stop();
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a quiet stream stays live", async () => {
  for (let beat = 0; beat < 10; beat++) {
    await vi.advanceTimersByTimeAsync(KEEP_ALIVE_MS);
    sources[0].onmessage({ data: '{"topics":[]}' });
  }
  expect([state(), sources.length]).toEqual(["live", 1]);
});

test("a stream that dies in silence shows as lost, and its hanging reads are made again", async () => {
  const since = new Date().toISOString();
  const queryFn = vi.fn().mockReturnValueOnce(new Promise(() => {}));
  const page = new QueryObserver(client, { queryKey: ["feeds"], queryFn });
  page.subscribe(() => {});
  await vi.advanceTimersByTimeAsync(3 * KEEP_ALIVE_MS);
  expect(useConnection.getState()).toEqual({ state: "lost", since });
  expect(sources[0].close).toHaveBeenCalled();

  queryFn.mockResolvedValue("fresh");
  sources[1].onopen();
  await vi.advanceTimersByTimeAsync(KEEP_ALIVE_MS);
  expect([state(), page.getCurrentResult().data]).toEqual(["live", "fresh"]);
});

test("a change of network is tried at once", () => {
  window.dispatchEvent(new Event("offline"));
  expect(sources).toHaveLength(2);
});
