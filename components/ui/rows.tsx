import type { ReactNode } from "react";

/** A short framed list, for things too simple for a table. It vanishes when it is empty. */
export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y frame empty:hidden">{children}</ul>;
}

export function Row({ end, children }: { end?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="flex min-h-9 flex-wrap items-center justify-between gap-x-4 px-3 py-1.5">
      <span className="min-w-0 wrap-anywhere">{children}</span>
      {end}
    </li>
  );
}
