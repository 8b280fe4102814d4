import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface DisclosureProps {
  label: string;
  summary: ReactNode;
  startOpen?: boolean;
  children: ReactNode;
}

/** A row that opens. Its content costs nothing while it is closed. */
export function Disclosure({ label, summary, startOpen, children }: DisclosureProps): ReactNode {
  const [open, setOpen] = useState(startOpen ?? false);
  return (
    <div role="group" aria-label={label}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="group flex min-h-9 w-full items-center gap-2 px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-subtle aria-expanded:bg-subtle"
      >
        <ChevronRight className="size-3.5 shrink-0 text-muted transition-transform group-aria-expanded:rotate-90" />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-0.5 wrap-anywhere">
          {summary}
        </span>
      </button>
      {open && <div className="border-t">{children}</div>}
    </div>
  );
}
