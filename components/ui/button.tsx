import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { AriaAttributes, ComponentProps, ReactNode } from "react";
import { Guard, type Guarded } from "./denied";
import { Link, type LinkProps } from "./link";

const VARIANTS = {
  plain: "border border-edge bg-canvas text-ink not-disabled:not-aria-disabled:hover:bg-hover",
  primary: "bg-accent-solid text-on-solid not-disabled:not-aria-disabled:hover:brightness-110",
  danger: "bg-bad-solid text-on-solid not-disabled:not-aria-disabled:hover:brightness-110",
  quiet: "text-ink not-disabled:not-aria-disabled:hover:bg-hover",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  className?: string;
}

function styleOf({ variant = "plain", className }: Look): string {
  return clsx(
    "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md px-3",
    "font-strong whitespace-nowrap disabled:opacity-50 aria-disabled:opacity-50 [&>svg]:size-3.5",
    VARIANTS[variant],
    className,
  );
}

/** It keeps the focus, unlike a disabled one, so that a keyboard reaches the reason too. */
function guarded(
  control: ReactNode,
  props: Look & Guarded & AriaAttributes & { children?: ReactNode },
): ReactNode {
  const { needs, children, "aria-label": label } = props;
  if (!needs) return control;
  const instead = (
    <button
      type="button"
      aria-disabled
      aria-label={label}
      className={clsx(styleOf(props), "cursor-not-allowed")}
    >
      {children}
    </button>
  );
  return <Guard {...{ needs, instead }}>{control}</Guard>;
}

export function Button(all: Look & Guarded & ComponentProps<"button">): ReactNode {
  const { variant, className, needs, ...props } = all;
  return guarded(
    <button type="button" className={styleOf({ variant, className })} {...props} />,
    all,
  );
}

export function ButtonLink(all: Look & Guarded & LinkProps): ReactNode {
  const { variant, className, needs, ...props } = all;
  return guarded(<Link className={styleOf({ variant, className })} {...props} />, all);
}

export function IconButton({
  icon: Icon,
  label,
  className,
  ...props
}: { icon: LucideIcon; label: string } & ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(
        "inline-flex size-7 shrink-0 items-center justify-center rounded-md align-middle text-muted",
        "not-disabled:hover:bg-hover not-disabled:hover:text-ink disabled:opacity-40",
        className,
      )}
      {...props}
    >
      <Icon className="size-4" />
    </button>
  );
}
