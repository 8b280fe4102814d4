import clsx from "clsx";
import { type ReactNode, useSyncExternalStore } from "react";

export function Kbd(props: { className?: string; children: ReactNode }): ReactNode {
  const style = "rounded-sm border bg-canvas px-1 font-sans text-xs whitespace-nowrap text-muted";
  return <kbd className={clsx(style, props.className)}>{props.children}</kbd>;
}

/** The name of the key that shortcuts start with on this computer. */
export function useModifierKey(): string {
  return useSyncExternalStore(
    () => () => {},
    () => (navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl"),
    () => "Ctrl",
  );
}
