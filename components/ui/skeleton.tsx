import clsx from "clsx";
import type { ReactNode } from "react";

export function Bone({ className }: { className: string }): ReactNode {
  return <div className={clsx("h-3 animate-pulse rounded-sm bg-hover", className)} />;
}

/** Rows of a table that is still loading, as high as they will be. */
export function RowsSkeleton({ rows = 4, flush }: { rows?: number; flush?: boolean }): ReactNode {
  return (
    <div role="progressbar" aria-label="Loading" className={clsx("divide-y", !flush && "frame")}>
      <div className="h-8 bg-subtle" />
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className={clsx("flex h-9 items-center gap-10", flush ? "gutter" : "px-3")}>
          <Bone className={row % 2 ? "w-32" : "w-40"} />
          <Bone className="w-20" />
          <Bone className="ml-auto w-1/3" />
        </div>
      ))}
    </div>
  );
}

/** A line of facts, then tables under their titles: the shape of most pages. */
export function PageSkeleton(): ReactNode {
  return (
    <>
      <div className="flex h-10 items-center gap-10">
        <Bone className="w-24" />
        <Bone className="w-24" />
        <Bone className="w-24" />
      </div>
      <div className="space-y-3">
        <Bone className="w-32" />
        <RowsSkeleton />
      </div>
    </>
  );
}
