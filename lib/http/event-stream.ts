import { type ChangeEvent, EVENTS_RULE, KEEP_ALIVE_MS, type Topic } from "@/lib/contract/session";
import type { Context } from "@/lib/service/context";
import { requireRule, sightKey } from "@/lib/service/rights";
import { contextOf, failure } from "./answers";

type Listener = (topic: Topic) => void;

/** Each message makes a console read again, which costs more in a larger fleet. */
const GAP_MS = { least: 200, perConsoleAndCluster: 0.8, most: 5000 };

/** Makes a source of changes a route that streams server-sent events. */
export function eventRoute(
  watch: (context: Context, listener: Listener) => () => void,
): (request: Request) => Promise<Response> {
  let consoles = 0;
  const counted: typeof watch = (context, listener) => {
    const unwatch = watch(context, listener);
    consoles++;
    return () => (consoles--, unwatch());
  };
  return async (request) => {
    try {
      const context = await contextOf(request);
      requireRule(context, EVENTS_RULE);
      const sight = sightKey(context);
      const isCurrent = async (): Promise<boolean> => sightKey(await contextOf(request)) === sight;
      const gapMs = (): number => gapFor(consoles, context.fleet.state.clusters.all().length);
      // Next answers HEAD with this handler too, and would never read or cancel the stream.
      const body =
        request.method === "GET"
          ? topicStream((on) => counted(context, on), isCurrent, gapMs)
          : null;
      return new Response(body, {
        headers: { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" },
      });
    } catch (error) {
      return failure(error, request);
    }
  };
}

function gapFor(consoles: number, clusters: number): number {
  return Math.min(GAP_MS.most, GAP_MS.least + consoles * clusters * GAP_MS.perConsoleAndCluster);
}

/**
 * A change after a quiet spell goes out at once, and later ones are gathered for a moment. Nothing
 * is sent unless the reader asks, so a stalled client costs one set of topics. The stream ends
 * once its login or the rights behind it are no longer current; a console then connects afresh.
 */
export function topicStream(
  watch: (listener: Listener) => () => void,
  isCurrent: () => Promise<boolean>,
  gapMs = (): number => GAP_MS.least,
): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  const changed = new Set<Topic>();
  let output: ReadableStreamDefaultController<Uint8Array>;
  let gap: NodeJS.Timeout | undefined;
  let keepAlive: NodeJS.Timeout;
  let unwatch: () => void;
  let isOver = false;

  const isWanted = (): boolean => (output.desiredSize ?? 0) > 0;

  function send(text: string): void {
    if (isWanted()) output.enqueue(encoder.encode(`${text}\n\n`));
  }

  function flush(): void {
    if (changed.size === 0 || !isWanted()) return;
    const event: ChangeEvent = { topics: [...changed] };
    changed.clear();
    flushAfter(gapMs());
    send(`data: ${JSON.stringify(event)}`);
  }

  function flushAfter(delay: number): void {
    gap ??= setTimeout(() => {
      gap = undefined;
      flush();
    }, delay);
  }

  function stop(): void {
    isOver = true;
    changed.clear();
    unwatch();
    clearTimeout(gap);
    clearInterval(keepAlive);
  }

  async function beat(): Promise<void> {
    const goesOn = await isCurrent().catch(() => false);
    if (isOver) return;
    if (goesOn) return send(`data: ${JSON.stringify({ topics: [] })}`);
    stop();
    output.close();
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
      keepAlive = setInterval(() => void beat(), KEEP_ALIVE_MS);
    },
    pull() {
      if (changed.size > 0) flushAfter(0);
    },
    cancel: stop,
  });
}
