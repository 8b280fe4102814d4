import clsx from "clsx";
import { type ReactNode, useId } from "react";
import { Link } from "./link";

interface PageProps {
  title: string;
  /** The list that this page belongs to. */
  parent?: { label: string; href: string };
  /** Beside the title. */
  badge?: ReactNode;
  actions?: ReactNode;
  /** Between the header and the content, such as tabs. */
  bar?: ReactNode;
  /** Stays in view below the content. */
  footer?: ReactNode;
  /** The content fills the page to its edges, and scrolls by itself. */
  flush?: boolean;
  children: ReactNode;
}

export function Page(props: PageProps): ReactNode {
  const { title, parent, badge, actions, bar, footer, flush, children } = props;
  return (
    <>
      <title>{`${title} · Berth`}</title>
      <header className="flex min-h-14 shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b gutter py-2">
        {parent && (
          <span className="flex gap-3 text-base text-muted max-sm:hidden">
            <Link href={parent.href} className="hover:text-accent">
              {parent.label}
            </Link>
            <span aria-hidden>/</span>
          </span>
        )}
        <h1 className="min-w-0 text-xl font-strong tracking-tight wrap-anywhere">{title}</h1>
        {badge}
        {/* A phone drops the icons beside words, which saves a row. */}
        <div
          data-actions
          className="ml-auto flex flex-wrap items-center gap-2 empty:hidden max-sm:[&>:not([aria-label])>svg]:hidden"
        >
          {actions}
        </div>
      </header>
      {bar}
      {flush ? (
        <div className="flex min-h-0 flex-1 flex-col">{children}</div>
      ) : (
        <Scroller className="gutter py-6">{children}</Scroller>
      )}
      {footer}
    </>
  );
}

/** A column of sections that takes the height that is left, and scrolls by keyboard too. */
export function Scroller(props: { className: string; children: ReactNode }): ReactNode {
  return (
    <div
      tabIndex={0}
      className={clsx(
        "relative min-h-0 flex-1 space-y-6 overflow-y-auto -outline-offset-2",
        props.className,
      )}
    >
      {props.children}
    </div>
  );
}

interface SectionProps {
  title: string;
  /** A few words after the title. */
  hint?: ReactNode;
  /** At the other end of the title's line. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, aside, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 space-y-2">
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <h2 id={id} className="text-base font-strong">
          {title}
        </h2>
        {hint && <div className="text-muted">{hint}</div>}
        {aside && <div className="ml-auto">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** The actions that conclude a page or a panel, after a sentence about them. */
export function ActionBar(props: { note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t bg-subtle gutter py-3">
      <div role="status" className="min-w-40 flex-1 text-muted">
        {props.note}
      </div>
      <div className="flex flex-wrap justify-end gap-2 max-sm:*:grow">{props.children}</div>
    </div>
  );
}
