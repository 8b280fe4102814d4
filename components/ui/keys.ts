import { type RefObject, useEffect, useEffectEvent } from "react";

const TEXT_FIELD =
  "input:not([type=checkbox]), textarea, select, [contenteditable], .monaco-editor";

export function takesText(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(TEXT_FIELD) !== null;
}

/** The dialog or the menu that an element is in, or null on the page itself. */
export function layerOf(target: EventTarget | null | undefined): Element | null {
  return target instanceof Element ? target.closest("[role=dialog], [role=menu]") : null;
}

/** Shortcuts of one letter. They hold on the page or, given `within`, in the layer of that element. */
export function useKeys(
  keys: Record<string, () => void>,
  within?: RefObject<Element | null>,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (takesText(event.target) || layerOf(event.target) !== layerOf(within?.current)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
