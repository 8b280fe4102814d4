import type { QueryClient } from "@tanstack/react-query";
import { create } from "zustand";
import {
  type ChangeEvent,
  EVENTS_PATH,
  KEEP_ALIVE_MS,
  type Topic,
  TOPICS,
} from "@/lib/contract/session";

export type Connection = { state: "connecting" | "live" } | { state: "lost"; since: string };

export const useConnection = create<Connection>(() => ({ state: "connecting" }));

export function useIsOffline(): boolean {
  return useConnection(({ state }) => state === "lost");
}

/** Calls back each time a lost connection returns. Returns a function that stops it. */
export function onReconnect(listener: () => void): () => void {
  return useConnection.subscribe((now, before) => {
    if (before.state === "lost" && now.state === "live") listener();
  });
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;
const LONGEST_SILENCE_MS = 2.5 * KEEP_ALIVE_MS;
const READ_GAP_MS = 150;

/** Keeps every query fresh from one event stream. Returns a function that stops it. */
export function followEvents(client: QueryClient): () => void {
  const refresh = refresher(client);
  let source: EventSource | undefined;
  /** Waits for the next message or, after a failure, for the next attempt. */
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function close(): void {
    clearTimeout(timer);
    source?.close();
  }

  /** A dropped VPN or a sleeping laptop ends a connection without any error. */
  function expectMore(): void {
    const since = new Date();
    clearTimeout(timer);
    timer = setTimeout(() => {
      failures = Math.max(failures, 1);
      fail(since);
    }, LONGEST_SILENCE_MS);
  }

  function fail(since: Date): void {
    // EventSource gives up for good after an HTTP error, so the retries are ours.
    close();
    timer = setTimeout(connect, Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS));
    // One drop is routine, as when a proxy recycles connections or the page is being left.
    if (++failures === 2) {
      useConnection.setState({ state: "lost", since: since.toISOString() }, true);
    }
    // It does not tell a 401 from an outage either. This read does.
    if (failures >= 2) refresh("session");
  }

  function opened(): void {
    if (failures >= 2) {
      // Reads that began on the dead connection may never end, and those under no topic have no other cue.
      for (const topic of TOPICS) void client.cancelQueries({ queryKey: [topic] });
      void client.refetchQueries({ type: "active", predicate: ({ state }) => !!state.error });
    }
    failures = 0;
    expectMore();
    useConnection.setState({ state: "live" }, true);
    // Anything may have changed while nobody listened.
    TOPICS.forEach(refresh);
  }

  function connect(): void {
    close();
    // A browser has six connections to a server for all its tabs, so hidden ones give theirs up.
    if (document.hidden) return;
    source = new EventSource(EVENTS_PATH);
    source.onopen = opened;
    source.onerror = () => fail(new Date());
    source.onmessage = ({ data }) => {
      expectMore();
      (JSON.parse(data) as ChangeEvent).topics.forEach(refresh);
    };
    expectMore();
  }

  const listening = new AbortController();
  const { signal } = listening;
  connect();
  document.addEventListener("visibilitychange", connect, { signal });
  // Either is only a hint, since loopback works offline. A fresh attempt tells.
  for (const change of ["online", "offline"]) window.addEventListener(change, connect, { signal });
  return () => {
    listening.abort();
    close();
  };
}

/** Reads a topic again, one read at a time, so that a storm of events cannot starve a slow one. */
function refresher(client: QueryClient): (topic: Topic) => void {
  const outdated = new Set<Topic>();
  const reading = new Set<Topic>();

  async function drain(topic: Topic): Promise<void> {
    const filter = { queryKey: [topic] };
    reading.add(topic);
    while (outdated.delete(topic)) {
      // A read that is under way may have begun before the change.
      if (client.isFetching(filter) > 0) outdated.add(topic);
      await client.invalidateQueries(filter, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, READ_GAP_MS));
    }
    reading.delete(topic);
  }

  return (topic) => {
    outdated.add(topic);
    if (!reading.has(topic)) void drain(topic);
  };
}
