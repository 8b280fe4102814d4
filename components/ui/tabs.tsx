import clsx from "clsx";
import type { ReactNode } from "react";
import { useUrlState } from "@/lib/client/url-state";
import { ParamLink } from "./link";

interface ChoiceProps {
  label: string;
  /** The URL parameter that holds the choice. */
  param: string;
  /** The first is the default, and its value is empty. */
  options: { value: string; label: ReactNode }[];
}

function useChosen({ param, options }: ChoiceProps): string {
  const value = useUrlState().get(param);
  return options.find((option) => option.value === value)?.value ?? "";
}

/** Its line is a shadow, which a tab can cover although the bar scrolls. */
export const TAB_BAR =
  "flex shrink-0 gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] sm:gap-5";

export function tabStyle(chosen: boolean): string {
  return clsx(
    "flex h-10 shrink-0 items-center border-b-2 font-strong -outline-offset-2",
    chosen ? "border-accent" : "border-transparent text-muted hover:text-ink",
  );
}

/** The views of a page. They are links, so each has an address. */
export function Tabs(props: ChoiceProps & { inset?: boolean }): ReactNode {
  const chosen = useChosen(props);
  return (
    <nav aria-label={props.label} className={clsx(TAB_BAR, !props.inset && "gutter")}>
      {props.options.map(({ value, label }) => (
        <ParamLink
          key={value}
          // A page number belongs to the view that is left, unless the tabs are inside that view.
          params={{ [props.param]: value, ...(!props.inset && { page: "" }) }}
          aria-current={value === chosen ? "page" : undefined}
          className={tabStyle(value === chosen)}
        >
          {label}
        </ParamLink>
      ))}
    </nav>
  );
}

export const SEGMENTS = "flex max-w-full gap-0.5 overflow-x-auto rounded-md bg-hover p-0.5";

export function segmentStyle(chosen: boolean): string {
  return clsx(
    "flex h-7 shrink-0 items-center rounded-sm px-2.5 -outline-offset-2",
    chosen ? "bg-canvas ring ring-line" : "text-muted hover:text-ink",
  );
}

/** A filter with a few values. Choosing one returns to the first page. */
export function SegmentedFilter(props: ChoiceProps): ReactNode {
  const chosen = useChosen(props);
  return (
    <div role="group" aria-label={props.label} className={SEGMENTS}>
      {props.options.map(({ value, label }) => (
        <ParamLink
          key={value}
          params={{ [props.param]: value, page: "" }}
          aria-current={value === chosen}
          className={segmentStyle(value === chosen)}
        >
          {label}
        </ParamLink>
      ))}
    </div>
  );
}
