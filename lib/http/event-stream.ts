import type { ChangeEvent, Topic } from "@/lib/contract/session";
import type { Context } from "@/lib/service/context";
import { failure, loginOf, NOT_SIGNED_IN } from "./answers";

type Listener = (topic: Topic) => void;

const GAP_MS = 200;
const KEEP_ALIVE_MS = 15_000;

/** Makes a source of changes a route that streams server-sent events. */
export function eventRoute(
  watch: (context: Context, listener: Listener) => () => void,
): (request: Request) => Response {
  return (request) => {
    const login = loginOf(request);
    if (!login) return failure(NOT_SIGNED_IN);
    // Next answers HEAD with this handler too, and would never read or cancel the stream.
    const body = request.method === "GET" ? topicStream((on) => watch(login.context, on)) : null;
    return new Response(body, {
      headers: { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" },
    });
  };
}

/**
 * A change after a quiet spell goes out at once, and later ones are gathered for a moment. Nothing
 * is sent unless the reader asks, so a stalled client costs one set of topics.
 */
export function topicStream(watch: (listener: Listener) => () => void): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  const changed = new Set<Topic>();
  let output: ReadableStreamDefaultController<Uint8Array>;
  let gap: NodeJS.Timeout | undefined;
  let keepAlive: NodeJS.Timeout;
  let unwatch: () => void;

  const isWanted = (): boolean => (output.desiredSize ?? 0) > 0;

  function send(text: string): void {
    if (isWanted()) output.enqueue(encoder.encode(`${text}\n\n`));
  }

  function flush(): void {
    if (changed.size === 0 || !isWanted()) return;
    const event: ChangeEvent = { topics: [...changed] };
    changed.clear();
    flushAfter(GAP_MS);
    send(`data: ${JSON.stringify(event)}`);
  }

  function flushAfter(delay: number): void {
    gap ??= setTimeout(() => {
      gap = undefined;
      flush();
    }, delay);
  }

  return new ReadableStream({
    start(controller) {
      output = controller;
      // One write to the hub changes several topics in a row, and they belong in one message.
      unwatch = watch((topic) => {
        changed.add(topic);
        flushAfter(0);
      });
      // The headers leave only with the first bytes.
      send(": connected");
      keepAlive = setInterval(() => send(": alive"), KEEP_ALIVE_MS);
    },
    pull() {
      if (changed.size > 0) flushAfter(0);
    },
    cancel() {
      unwatch();
      clearTimeout(gap);
      clearInterval(keepAlive);
    },
  });
}
