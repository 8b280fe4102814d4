import type { QueryClient } from "@tanstack/react-query";
import { create } from "zustand";
import { type ChangeEvent, EVENTS_PATH, type Topic, TOPICS } from "@/lib/contract/session";

export type Connection = { state: "connecting" | "live" } | { state: "lost"; since: string };

export const useConnection = create<Connection>(() => ({ state: "connecting" }));

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;
const READ_GAP_MS = 150;

/** Keeps every query fresh from one event stream. Returns a function that stops it. */
export function followEvents(client: QueryClient): () => void {
  const refresh = refresher(client);
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function close(): void {
    clearTimeout(retry);
    source?.close();
  }

  function connect(): void {
    close();
    // A browser has six connections to a server for all its tabs, so hidden ones give theirs up.
    if (document.hidden) return;
    source = new EventSource(EVENTS_PATH);
    source.onmessage = ({ data }) => (JSON.parse(data) as ChangeEvent).topics.forEach(refresh);
    source.onopen = () => {
      failures = 0;
      useConnection.setState({ state: "live" }, true);
      // Anything may have changed while nobody listened.
      TOPICS.forEach(refresh);
    };
    source.onerror = () => {
      // EventSource gives up for good after an HTTP error, so the retries are ours.
      close();
      retry = setTimeout(connect, Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS));
      // One drop is routine, as when a proxy recycles connections or the page is being left.
      if (++failures === 2) {
        useConnection.setState({ state: "lost", since: new Date().toISOString() }, true);
      }
      // It does not tell a 401 from an outage either. This read does.
      if (failures >= 2) refresh("session");
    };
  }

  connect();
  document.addEventListener("visibilitychange", connect);
  return () => {
    document.removeEventListener("visibilitychange", connect);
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
