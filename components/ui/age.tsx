import { Tooltip } from "radix-ui";
import { type ReactNode, useSyncExternalStore } from "react";
import { age } from "@/lib/client/wording";
import { Unknown } from "./empty";

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

/** One timer serves every age on the page. */
function everySecond(listener: () => void): () => void {
  if (listeners.size === 0) timer = setInterval(() => listeners.forEach((tick) => tick()), 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** How long ago, with the exact time on hover or focus. */
export function Age({ time }: { time: string | undefined }): ReactNode {
  const text = useSyncExternalStore(
    everySecond,
    () => time && age(time, Date.now()),
    () => "",
  );
  if (!time) return <Unknown />;
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>
        <time dateTime={time} tabIndex={0} className="whitespace-nowrap tabular-nums">
          {text} ago
        </time>
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content sideOffset={4} collisionPadding={8} className="floating px-2 py-1 text-xs">
          {new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" })}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

/** How long is left. */
export function Countdown({ until }: { until: string }): ReactNode {
  const text = useSyncExternalStore(
    everySecond,
    () => age(new Date().toISOString(), Date.parse(until)),
    () => "",
  );
  return (
    <time dateTime={until} className="whitespace-nowrap tabular-nums">
      {text} left
    </time>
  );
}
