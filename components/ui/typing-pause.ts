import { useEffect, useState } from "react";

export const TYPING_PAUSE_MS = 400;

/** The text as it was when the typing last paused. */
export function usePaused(typed: string): string {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return text;
}
