import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

const CONTROL =
  "h-8 w-full min-w-0 rounded-md border border-edge bg-canvas px-2 -outline-offset-1 aria-invalid:border-bad";

export function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="block min-w-0 space-y-1">
      <span className="block text-xs text-muted">{label}</span>
      {children}
    </label>
  );
}

/** For identifiers. It offers `suggestions`, and takes any other text too. */
export function Input({
  suggestions,
  className,
  ...props
}: { suggestions?: string[] } & ComponentProps<"input">): ReactNode {
  const list = useId();
  return (
    <>
      <input
        list={suggestions && list}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        className={clsx(CONTROL, "font-mono text-xs placeholder:text-muted", className)}
        {...props}
      />
      {suggestions && (
        <datalist id={list}>
          {[...new Set(suggestions)].map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return <select className={clsx(CONTROL, className)} {...props} />;
}

export function Checkbox(props: ComponentProps<"input">): ReactNode {
  return <input type="checkbox" className="size-4 shrink-0 accent-accent-solid" {...props} />;
}
