import type { ReactNode } from "react";

/** Says what belongs here, and offers the first step. */
export function Empty(props: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1 px-4 py-14 text-center">
      <p className="text-base font-strong">{props.title}</p>
      <p className="text-pretty wrap-anywhere text-muted">{props.children}</p>
      {props.action && <div className="mt-3">{props.action}</div>}
    </div>
  );
}

/** The same for a section, in one line. */
export function EmptyLine({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-lg border border-dashed px-3 py-2.5 text-muted">{children}</p>;
}

/** In place of a value that does not apply. */
export function None({ label = "None" }: { label?: string }): ReactNode {
  return (
    <span role="img" aria-label={label} className="text-muted">
      –
    </span>
  );
}

/** In place of a value that exists but cannot be read. */
export function Unknown(): ReactNode {
  return <span className="text-muted">Unknown</span>;
}
