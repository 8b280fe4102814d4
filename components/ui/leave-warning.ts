import { useEffect } from "react";

/** Has the browser ask before a reload or a closed tab takes typed text with it. */
export function useLeaveWarning(edited: boolean): void {
  useEffect(() => {
    if (!edited) return;
    const ask = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [edited]);
}
